// Ways to overrule a derivative. C++ keeps a rule for as long as the history of its result, so each
// is made by a function of its own, where it can hold no array of the call.

import { type AnyFunction, asPair, invoke } from "./calling.ts";
import { numberIn } from "./jit/traced_numbers.ts";
import { NDArray } from "./ndarray.ts";
import { row } from "./registry.ts";
import type { Given } from "./transforms.ts";
import { formOf, leavesOf, type Mapped, mapLeaves, matchLeaves, withLeaves } from "./tree.ts";

const stopGradient = row<NDArray[]>("stop_gradient");
const callWithBackward = row<NDArray[]>("custom_vjp");
const callWithJvp = row<NDArray[]>("custom_jvp");

/** A tree with the same values, which every derivative takes as constant. */
export function stop_gradient<Tree>(tree: Tree): Mapped<Tree> {
  return withLeaves(tree, stopGradient(leavesOf(tree))) as Mapped<Tree>;
}

/**
 * A function with a derivative of your own. `forward` returns its result and the residuals, and
 * `backward` makes of those a cotangent for each array among the arguments, in order, as any tree.
 * An array that `forward` captures gets the derivative that it would have without `backward`.
 */
export function custom_vjp<Args extends unknown[], Result, Residuals>(
  forward: (...args: Args) => readonly [Result, Residuals],
  backward: (residuals: Residuals, cotangent: Result) => unknown,
): (...args: Args) => Result {
  return (...args) => {
    let form: unknown;
    const run = (arrays: NDArray[]) => {
      const passed = mapLeaves(args, (leaf) => {
        const array = leaf instanceof NDArray ? arrays.shift() : leaf;
        return numberIn(leaf) === undefined ? array : leaf;
      });
      const pair = invoke("custom_vjp", forward, passed);
      const [result, saved] = asPair("custom_vjp", pair, "forward must return [result, residuals]");
      form = formOf(result);
      return [leavesOf(result), backwardRule(backward, formOf(saved), form), leavesOf(saved)];
    };
    const inputs = leavesOf(args).filter((leaf) => leaf instanceof NDArray);
    const leaves = callWithBackward(run, inputs);
    return withLeaves(form, leaves) as Result;
  };
}

function backwardRule(backward: AnyFunction, residuals: unknown, result: unknown) {
  return (saved: NDArray[], cotangents: NDArray[]) => {
    const args = [withLeaves(residuals, saved), withLeaves(result, cotangents)];
    return leavesOf(invoke("custom_vjp", backward, args));
  };
}

/**
 * A function with a derivative of your own, which is given in forward mode. `rule` takes the list
 * of arguments and a list of their tangents. It returns `fn`'s result and its tangent, which must
 * be linear in `tangents`. Reverse mode and higher orders follow from it.
 *
 * A number among the arguments arrives as an array, and has a tangent too. An array that `fn`
 * captures gets the derivative that it would have without `rule`.
 *
 * @example
 * const softplus = np.custom_jvp(
 *   (x) => np.log1p(np.exp(x)),
 *   ([x], [dx]) => [softplus(x), np.nn.sigmoid(x).multiply(dx)],
 * );
 */
export function custom_jvp<Args extends unknown[], Result>(
  fn: (...args: Args) => Result,
  rule: NoInfer<(args: Args, tangents: Args) => readonly [Given<Result>, Given<Result>]>,
): (...args: { [Key in keyof Args]: Given<Args[Key]> }) => Mapped<Result> {
  return (...args) => {
    let form: unknown;
    const run = (arrays: NDArray[]) => {
      const result = invoke("custom_jvp", fn, withLeaves(args, arrays));
      form = formOf(result);
      return [leavesOf(result), jvpRule(rule, formOf(args), form)];
    };
    const leaves = callWithJvp(run, leavesOf(args));
    return withLeaves(form, leaves) as Mapped<Result>;
  };
}

function jvpRule(rule: AnyFunction, args: unknown, result: unknown) {
  return (at: NDArray[], tangents: NDArray[]) => {
    const pair = invoke("custom_jvp", rule, [withLeaves(args, at), withLeaves(args, tangents)]);
    const [, tangent] = asPair("custom_jvp", pair, "the rule must return [result, tangent]");
    return matchLeaves("custom_jvp", result, tangent);
  };
}
