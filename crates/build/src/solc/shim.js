// @ts-check
// Runs npm's solc as `solc --standard-json` runs: JSON in on stdin, JSON out on stdout.
// The package's own wrapper passes the input on the WebAssembly stack, which large projects overflow.
"use strict";

const fs = require("fs");
const path = require("path");

/**
 * The part of the Emscripten module in `soljson.js` that is used here.
 * @typedef {object} Soljson
 * @property {(name: string, result: string, parameters: string[]) => Function} cwrap
 * @property {(callback: Function, signature: string) => number} addFunction
 * @property {Pick<Soljson, "addFunction">} [Runtime] Where early 0.4 releases have `addFunction`.
 * @property {(address: number, value: number, type: string) => void} setValue
 * @property {Uint8Array} HEAPU8
 * @property {(size: number) => number} _malloc
 * @property {(size: number) => number} [_solidity_alloc] Since 0.6.
 * @property {Function} [_solidity_compile] Since 0.5.
 */

/**
 * What native solc is told by `--base-path`, `--include-path` and `--allow-paths`.
 * @typedef {{basePath: string, includePaths?: string[], allowPaths?: string[]}} Folders
 */

/**
 * Copies `bytes` into the compiler's memory as a C string.
 * @param {Soljson} solc
 * @param {Uint8Array} bytes
 * @returns {number} Its address.
 */
function store(solc, bytes) {
  const address = (solc._solidity_alloc || solc._malloc)(bytes.length + 1);
  solc.HEAPU8.set(bytes, address);
  solc.HEAPU8[address + bytes.length] = 0;
  return address;
}

/**
 * @param {Soljson} solc
 * @param {number} address
 * @returns {string} The C string there.
 */
function load(solc, address) {
  return Buffer.from(solc.HEAPU8.subarray(address, solc.HEAPU8.indexOf(0, address))).toString();
}

/**
 * Finds an import that the input does not hold under the name that solc asks for.
 * @param {string} name
 * @param {Folders} folders
 * @returns {string | undefined}
 */
function findImport(name, { basePath, includePaths = [], allowPaths = [] }) {
  const searched = [basePath, ...includePaths];
  const allowed = [...searched, ...allowPaths].map((folder) => path.resolve(basePath, folder) + path.sep);
  return searched
    .map((folder) => path.resolve(folder, name))
    .find((file) => allowed.some((folder) => file.startsWith(folder)) && fs.existsSync(file));
}

/**
 * @param {Soljson} solc
 * @param {Folders} folders
 * @returns {number} The address of the function through which solc reads files.
 */
function importCallback(solc, folders) {
  /** @type {(name: number, contents: number, error: number) => void} */
  const read = (name, contents, error) => {
    const file = findImport(load(solc, name), folders);
    const answer = file ? fs.readFileSync(file) : Buffer.from("File not found.");
    solc.setValue(file ? contents : error, store(solc, answer), "*");
  };
  /** @type {(context: number, kind: number, name: number, contents: number, error: number) => void} */
  const readByKind = (_context, kind, name, contents, error) => {
    if (load(solc, kind) === "source") read(name, contents, error);
    else solc.setValue(error, store(solc, Buffer.from("Not supported.")), "*");
  };
  if (solc._solidity_alloc) return solc.addFunction(readByKind, "viiiii");
  return (solc.Runtime || solc).addFunction(read, "viii");
}

/** @returns {Promise<void>} */
async function main() {
  const [compiler, release, folders] = process.argv.slice(1);
  /** @type {Soljson} */
  const solc = require(compiler);
  /** @type {Buffer[]} */
  const chunks = [];
  for await (const chunk of process.stdin) chunks.push(chunk);

  const version = solc.cwrap(solc._solidity_compile ? "solidity_version" : "version", "string", [])();
  if (version.split(/[-+]/)[0] !== release) throw new Error(`it holds solc ${version}, not ${release}`);

  const entry = solc._solidity_compile ? "solidity_compile" : "compileStandard";
  const compile = solc.cwrap(entry, "string", ["number", "number", "number"]);
  const input = store(solc, Buffer.concat(chunks));
  process.stdout.write(compile(input, importCallback(solc, JSON.parse(folders)), 0));
}

// Node would quote the line that threw, and `soljson.js` is one line of many megabytes.
main().catch((error) => {
  console.error(String(error));
  process.exitCode = 1;
});
