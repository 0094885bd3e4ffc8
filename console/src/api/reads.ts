// Reads that several parts of the console share.

import { createContext } from "preact";
import { isOver } from "../state/sale";
import { GET, ifFound, ok } from "./client";
import { type Live, useLive } from "./live";
import type { Allocation, Listing, Order, Query, Sale, SaleStock, Schemas, Webhook } from "./types";

export const readSku = (sku: string, signal?: AbortSignal): Promise<Listing> =>
  ok(GET("/skus/{sku}", { params: { path: { sku } }, signal }));

export const readSale = (sale: string, signal: AbortSignal): Promise<Sale> =>
  ok(GET("/sales/{sale}", { params: { path: { sale } }, signal }));

export const readOrder = (id: string, signal: AbortSignal): Promise<Order> =>
  ok(GET("/orders/{id}", { params: { path: { id } }, signal }));

export const readAllocation = (allocation: string, signal: AbortSignal): Promise<Allocation> =>
  ok(GET("/allocations/{allocation}", { params: { path: { allocation } }, signal }));

export const readTotals = (sale: string | undefined, signal: AbortSignal): Promise<Schemas["Totals"]> =>
  ok(GET("/totals", { params: { query: { sale } }, signal }));

export const readOrders = (query: Query<"list_orders">, signal: AbortSignal): Promise<Schemas["OrderPage"]> =>
  ok(GET("/orders", { params: { query }, signal })) as Promise<Schemas["OrderPage"]>;

/** What a buyer's page shows of a sale. Null once the sale is over. */
export function useShelf(sale: Sale, everyMs: number): Live<SaleStock | null> {
  const isWanted = !isOver(sale);
  return useLive(
    [sale.sale, isWanted],
    async ({ signal }) => {
      if (!isWanted) return null;
      return (await ifFound(ok(GET("/sales/{sale}/stock", { params: { path: { sale: sale.sale } }, signal })))) ?? null;
    },
    { everyMs },
  );
}

/** The frame polls them, since every page shows their troubles. */
export const WebhookList = createContext<Live<Webhook[]> | undefined>(undefined);
