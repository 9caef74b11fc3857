// Pictures and files are made on the CPU, whichever device the code runs on.

import * as np from "../vendor/weft/index.js";
import { all, once, type Soon } from "./soon.ts";

function onCpu<Result>(body: () => Result): Result {
  const { device } = np.get_context();
  np.set_context({ device: "CPU" });
  try {
    return body();
  } finally {
    np.set_context({ device });
  }
}

/** Calls `use` on the CPU, with a copy of each array that is elsewhere. */
export function withCpuCopies<Result>(
  arrays: np.ArrayLike[],
  use: (...copies: np.ArrayLike[]) => Soon<Result>,
): Soon<Result> {
  const copies = arrays.map((a) => (a instanceof np.Array && a.device !== "CPU" ? a.to_cpu() : a));
  return once(all<np.ArrayLike>(copies), (ready) => onCpu(() => use(...ready)));
}
