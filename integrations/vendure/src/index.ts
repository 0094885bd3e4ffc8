export { FlashstockHold } from "./hold.entity";
export type { FlashstockOptions } from "./options";
export { FlashstockPlugin } from "./plugin";
