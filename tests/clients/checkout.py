"""A checkout through the client that openapi-python-client makes."""

import os

from flashstock_client import AuthenticatedClient
from flashstock_client.api.events import list_events
from flashstock_client.api.orders import amend, confirm, create_order
from flashstock_client.api.skus import adjust_stock
from flashstock_client.models import (
    Amendment,
    Code,
    Confirmation,
    EventPage,
    Line,
    Listing,
    NewAdjustment,
    NewOrder,
    Order,
    OrderAmendedEvent,
    Problem,
    Status,
)

client = AuthenticatedClient(os.environ["BASE_URL"], token="none-is-needed")

wanted = NewOrder(sku="sneaker", buyer=17, hold_seconds=600)
hold = create_order.sync(client=client, body=wanted, idempotency_key="python-1")
assert isinstance(hold, Order) and (hold.status, hold.buyer) == (Status.HELD, "17")

refused = amend.sync(hold.id, client=client, body=Amendment([Line("sneaker", 999)]))
assert isinstance(refused, Problem) and refused.code == Code.INSUFFICIENT_STOCK
amend.sync(hold.id, client=client, body=Amendment([Line("sneaker", 2)]))

paid = confirm.sync(hold.id, client=client, body=Confirmation())
assert isinstance(paid, Order) and paid.status == Status.CONFIRMED
assert [(item.sku.upper(), item.quantity) for item in paid.items] == [("SNEAKER", 2)]

sku = adjust_stock.sync("sneaker", client=client, body=NewAdjustment(delta=2))
assert isinstance(sku, Listing) and sku.stock == 100

page = list_events.sync(client=client, last=3)
assert isinstance(page, EventPage) and isinstance(page.events[0], OrderAmendedEvent)
assert page.events[0].previous_items[0].quantity == 1
