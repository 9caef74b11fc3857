import { testRandomLoops } from "./random_loops.js";

testRandomLoops({ short: 40, full: 400 });
