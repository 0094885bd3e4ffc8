import { watchEvents } from "./events.js";
import { watchAudit, watchHealth } from "./health.js";
import { offerLab } from "./lab.js";
import { offerLookUp } from "./orders.js";
import { watchOverview } from "./overview.js";
import { watchSales } from "./sales.js";
import { watchSkus } from "./skus.js";

watchHealth(offerLab());
watchOverview();
watchSales();
watchSkus();
watchEvents();
watchAudit();
offerLookUp();
