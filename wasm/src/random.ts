export { Generator, seed } from "./generator.ts";
