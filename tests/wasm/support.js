import assert from "node:assert/strict";
import * as np from "weft";

/** Checks the elements, as nested lists, and the dtype if one is given. */
export function assertHolds(array, expected, dtype = array.dtype) {
  assert.deepEqual({ values: array.tolist(), dtype: array.dtype }, { values: expected, dtype });
}

export function assertClose(array, expected, tolerance = 1e-6) {
  assert.deepEqual(array.shape, np.array(expected).shape);
  const wanted = [expected].flat(Infinity);
  [array.tolist()].flat(Infinity).forEach((value, i) => {
    const allowed = tolerance * Math.max(Math.abs(wanted[i]), 1);
    assert.ok(Math.abs(value - wanted[i]) <= allowed, `${array} is not ${expected}`);
  });
}

const isError = (kind, message) => (error) => {
  assert.ok(error instanceof kind, `${error} is no ${kind.name}`);
  assert.match(error.message, message);
  return true;
};

export function assertThrows(action, kind, message = /./) {
  assert.throws(action, isError(kind, message));
}

export function assertRejects(promise, kind, message = /./) {
  return assert.rejects(promise, isError(kind, message));
}

/** The array on the CPU. It must be on the device of the context. */
export function fetched(array) {
  assert.equal(array.device, np.get_context().device);
  return array.to_cpu();
}

export async function assertArrives(array, expected, dtype) {
  assertHolds(await fetched(array), expected, dtype);
}
