import { testWorkedExamples } from "./worked_examples.js";

testWorkedExamples();
