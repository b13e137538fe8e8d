// Runs a Rust program built for wasm32-unknown-unknown. A panic in it is a trap, which throws.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";

const module = await WebAssembly.compile(await readFile(process.argv[2]));
// Loaders such as macroquad's reject imports that they do not know, wasm-bindgen's among them.
assert.deepEqual(WebAssembly.Module.imports(module), []);
const { exports } = await WebAssembly.instantiate(module, {});
assert.equal(exports.main(0, 0), 0);
console.log("Ran as wasm, with no imports.");
