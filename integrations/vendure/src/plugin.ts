import { APP_INTERCEPTOR } from "@nestjs/core";
import { PluginCommonModule, type RuntimeVendureConfig, type Type, VendurePlugin } from "@vendure/core";
import { CancellationService } from "./cancellation.service";
import { CartInterceptor } from "./cart-interceptor";
import { CatalogService, STORED_SKUS } from "./catalog.service";
import { FlashstockHold } from "./hold.entity";
import { HoldService } from "./hold.service";
import { type FlashstockOptions, OPTIONS, type Options, withDefaults } from "./options";
import { OrderChanges } from "./order-changes";
import { HoldProcess, SkipStockCheck } from "./order-process";
import { PassService } from "./pass.service";
import { PaymentGuard } from "./payment-guard";
import { ReconcileService } from "./reconcile.service";
import { ReconcileAfterRequest, Reconciler } from "./reconciler";
import { RefundService } from "./refund.service";
import { SHOP_RESOLVERS, SHOP_SCHEMA } from "./shop-api";
import { FlashstockDisplay, FlashstockLocations } from "./stock-strategies";
import { StockService } from "./stock.service";

let options: Options | undefined;

/** Makes flashstock the authority for the variants whose SKU it knows, and leaves all others alone. */
@VendurePlugin({
  compatibility: "^3.7.0",
  imports: [PluginCommonModule],
  entities: [FlashstockHold],
  providers: [
    { provide: OPTIONS, useFactory: givenOptions },
    { provide: APP_INTERCEPTOR, useClass: ReconcileAfterRequest },
    CancellationService,
    CatalogService,
    HoldService,
    OrderChanges,
    PassService,
    PaymentGuard,
    Reconciler,
    ReconcileService,
    RefundService,
    StockService,
  ],
  shopApiExtensions: { schema: SHOP_SCHEMA, resolvers: SHOP_RESOLVERS },
  configuration: configure,
})
// eslint-disable-next-line @typescript-eslint/no-extraneous-class -- Vendure's plugins are classes with a static `init`.
export class FlashstockPlugin {
  static init(given: FlashstockOptions): Type<FlashstockPlugin> {
    options = withDefaults(given);
    return FlashstockPlugin;
  }
}

function givenOptions(): Options {
  if (!options) throw new Error("List the plugin as FlashstockPlugin.init({ url, key })");
  return options;
}

/** Safe to repeat: after `runMigrations`, `bootstrap` passes the same config, with the shop's own settings put back. */
function configure(config: RuntimeVendureConfig): RuntimeVendureConfig {
  const { orderOptions, catalogOptions } = config;
  if (!orderOptions.process.some((process) => process instanceof HoldProcess)) {
    orderOptions.process = [new SkipStockCheck(), ...orderOptions.process, new HoldProcess()];
  }
  if (!orderOptions.orderInterceptors.some((interceptor) => interceptor instanceof CartInterceptor)) {
    orderOptions.orderInterceptors = [...orderOptions.orderInterceptors, new CartInterceptor()];
  }
  if (!(catalogOptions.stockLocationStrategy instanceof FlashstockLocations)) {
    catalogOptions.stockLocationStrategy = new FlashstockLocations(catalogOptions.stockLocationStrategy);
  }
  if (!(catalogOptions.stockDisplayStrategy instanceof FlashstockDisplay)) {
    catalogOptions.stockDisplayStrategy = new FlashstockDisplay(catalogOptions.stockDisplayStrategy);
  }
  config.settingsStoreFields = { ...config.settingsStoreFields, [STORED_SKUS.namespace]: STORED_SKUS.fields };
  return config;
}
