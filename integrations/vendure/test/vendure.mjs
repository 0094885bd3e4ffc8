// Vendure's two APIs, as an administrator and a storefront use them.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";

export const PASSWORD = "a password for the tests";
const ORDER =
  "__typename ... on Order { id code state lines { id quantity productVariant { sku } } } ... on ErrorResult { errorCode }";
const CART = `${ORDER} ... on OrderInterceptorError { refusal: interceptorError }`;
const MOVE = `${ORDER} ... on OrderStateTransitionError { refusal: transitionError }`;

class Session {
  /** `server.url` is read for each request, so a session outlives a restart. */
  constructor(server, path, token) {
    Object.assign(this, { server, path, token });
  }

  /** Gives the answer's one field. */
  async ask(query, variables) {
    const headers = { "Content-Type": "application/json", ...(this.token && { Authorization: `Bearer ${this.token}` }) };
    const response = await fetch(this.server.url + this.path, {
      method: "POST",
      headers,
      body: JSON.stringify({ query, variables }),
    });
    this.token = response.headers.get("vendure-auth-token") ?? this.token;
    const { data, errors } = await response.json();
    if (errors) throw new Error(errors[0].message);
    return Object.values(data)[0];
  }

  /** A mutation that takes one `input`. */
  send(name, type, input, fields = "__typename") {
    return this.ask(`mutation($input: ${type}!) { ${name}(input: $input) { ${fields} } }`, { input });
  }
}

export class Admin extends Session {
  static async signIn(server) {
    const admin = new Admin(server, "/admin-api");
    await admin.ask(`mutation { login(username: "superadmin", password: "superadmin") { __typename } }`);
    return admin;
  }

  /** The least that a checkout needs. */
  async openShop(handler = { code: "card", arguments: [] }) {
    const translations = [{ languageCode: "en", name: "Standard" }];
    const zone = await this.send("createZone", "CreateZoneInput", { name: "World" }, "id");
    await this.send("updateChannel", "UpdateChannelInput", { id: 1, defaultTaxZoneId: zone.id, defaultShippingZoneId: zone.id });
    await this.send("createTaxCategory", "CreateTaxCategoryInput", { name: "Standard" });
    await this.send("createPaymentMethod", "CreatePaymentMethodInput", { code: "card", enabled: true, handler, translations });
    const values = (object) => Object.entries(object).map(([name, value]) => ({ name, value }));
    await this.send("createShippingMethod", "CreateShippingMethodInput", {
      code: "post",
      fulfillmentHandler: "manual-fulfillment",
      checker: { code: "default-shipping-eligibility-checker", arguments: values({ orderMinimum: "0" }) },
      calculator: { code: "default-shipping-calculator", arguments: values({ rate: "500", includesTax: "auto", taxRate: "0" }) },
      translations,
    });
  }

  /** Vendure's own count is 0 unless `fields` gives one. */
  async createVariant(sku, fields) {
    const product = { translations: [{ languageCode: "en", name: sku, slug: randomUUID(), description: "" }] };
    const { id: productId } = await this.send("createProduct", "CreateProductInput", product, "id");
    const variant = { productId, sku, price: 10000, translations: [{ languageCode: "en", name: sku }], ...fields };
    const [{ id }] = await this.send("createProductVariants", "[CreateProductVariantInput!]", [variant], "id");
    return { id, sku, productId };
  }

  order(id) {
    const fields = "id state orderPlacedAt customer { id } lines { id quantity } payments { id state refunds { state } }";
    return this.ask(`query($id: ID!) { order(id: $id) { ${fields} history { items { type data } } } }`, { id });
  }

  cancel(orderId, lines) {
    return this.send("cancelOrder", "CancelOrderInput", { orderId, lines }, ORDER);
  }

  move(id, state) {
    return this.ask(`mutation($id: ID!, $state: String!) { transitionOrderToState(id: $id, state: $state) { ${MOVE} } }`, {
      id,
      state,
    });
  }
}

export class Shopper extends Session {
  constructor(server, token) {
    super(server, "/shop-api", token);
  }

  /** Keeps the latest order that an answer showed. */
  async change(query, variables) {
    const answer = await this.ask(query, variables);
    if (answer.code) this.order = answer;
    return answer;
  }

  add({ id }, quantity = 1) {
    return this.change(`mutation { addItemToOrder(productVariantId: ${id}, quantity: ${quantity}) { ${CART} } }`);
  }

  adjust(variant, quantity) {
    return this.change(`mutation { adjustOrderLine(orderLineId: ${this.lineOf(variant)}, quantity: ${quantity}) { ${CART} } }`);
  }

  remove(variant) {
    return this.change(`mutation { removeOrderLine(orderLineId: ${this.lineOf(variant)}) { ${CART} } }`);
  }

  lineOf({ sku }) {
    return this.order.lines.find((line) => line.productVariant.sku === sku).id;
  }

  name(who = randomUUID()) {
    const input = { emailAddress: `${who}@example.com`, firstName: who, lastName: "Shopper" };
    return this.send("setCustomerForOrder", "CreateCustomerInput", input);
  }

  async signUp(who) {
    const emailAddress = `${who}@example.com`;
    await this.send("registerCustomerAccount", "RegisterCustomerInput", { emailAddress, password: PASSWORD });
    await this.ask(`mutation { login(username: "${emailAddress}", password: "${PASSWORD}") { __typename } }`);
    this.id = (await this.ask("{ activeCustomer { id } }")).id;
    return this;
  }

  pass(sale) {
    return this.ask("query($sale: String!) { flashstockPass(sale: $sale) }", { sale });
  }

  claim(holdId) {
    const fields = `${ORDER} ... on FlashstockRefusalError { refusal: code message }`;
    return this.change(`mutation($holdId: String!) { addFlashstockHoldToOrder(holdId: $holdId) { ${fields} } }`, { holdId });
  }

  chooseShipping() {
    return this.ask("mutation { setOrderShippingMethod(shippingMethodId: [1]) { __typename } }");
  }

  /** Everything before the checkout. */
  async fill(variant, quantity, who) {
    assert.equal((await this.add(variant, quantity)).errorCode, undefined);
    await this.name(who);
    await this.chooseShipping();
    return this;
  }

  move(state) {
    return this.change(`mutation { transitionOrderToState(state: "${state}") { ${MOVE} } }`);
  }

  checkOut() {
    return this.move("ArrangingPayment");
  }

  pay(metadata = {}) {
    const fields = `${ORDER} ... on PaymentDeclinedError { refusal: paymentErrorMessage }`;
    const query = `mutation($input: PaymentInput!) { addPaymentToOrder(input: $input) { ${fields} } }`;
    return this.change(query, { input: { method: "card", metadata } });
  }

  async sees({ productId }) {
    const { variants } = await this.ask(`{ product(id: ${productId}) { variants { stockLevel } } }`);
    return variants[0].stockLevel;
  }
}
