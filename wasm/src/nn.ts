export * from "./generated/nn.ts";
export {
  Adam,
  type AdamOptions,
  AdamW,
  type Optimizer,
  Sgd,
  type SgdOptions,
} from "./optimizers.ts";
