import { Inject, Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from "@nestjs/common";
import { ConfigService } from "@vendure/core";
import { HoldService } from "./hold.service";
import { OPTIONS, type Options } from "./options";
import { describe } from "./refusal";

/**
 * Declines a payment before the money is taken, unless the units are held. A `PaymentProcess` runs only after the
 * charge, and an eligibility checker only for methods that name it, so this wraps each handler instead.
 */
@Injectable()
export class PaymentGuard implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly unwrappers: (() => void)[] = [];

  constructor(
    @Inject(OPTIONS) private readonly options: Options,
    private readonly config: ConfigService,
    private readonly holds: HoldService,
  ) {}

  onApplicationBootstrap(): void {
    for (const handler of this.config.paymentOptions.paymentMethodHandlers) {
      if (this.options.prepaidHandlers.includes(handler.code)) continue;
      const charge = handler.createPayment.bind(handler);
      this.unwrappers.push(() => (handler.createPayment = charge));
      handler.createPayment = async (ctx, order, amount, ...rest) => {
        // Outside the Shop API a payment is a provider's notice of money already taken, which must be recorded.
        const isBeforeCharge = ctx.apiType === "shop" && !order.orderPlacedAt;
        const refused = isBeforeCharge ? await this.holds.secure(ctx, order, "charge") : undefined;
        if (!refused) return charge(ctx, order, amount, ...rest);
        return { method: handler.code, amount, state: "Declined", errorMessage: describe(refused), metadata: {} };
      };
    }
  }

  /** Handlers belong to their modules, and so outlive an application that is started again in the same process. */
  onApplicationShutdown(): void {
    for (const unwrap of this.unwrappers.splice(0).reverse()) unwrap();
  }
}
