// Has the probe, built as the WebAssembly module named in the arguments, answer standard input.
import { readFileSync } from "node:fs";
import process from "node:process";
import { buffer } from "node:stream/consumers";

const request = await buffer(process.stdin);

/** @type {(at: number, length: number) => Uint8Array} */
const bytes = (at, length) => new Uint8Array(probe.memory.buffer, at, length);

const host = {
  /** @type {() => number} */
  now: () => Number(process.hrtime.bigint()),
  /** @type {(at: number) => void} */
  read: (at) => bytes(at, request.length).set(request),
  /** @type {(at: number, length: number) => boolean} */
  write: (at, length) => process.stdout.write(bytes(at, length).slice()),
};

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host });
const probe = /** @type {{ memory: WebAssembly.Memory, respond: (length: number) => void }} */ (
  instance.exports
);
probe.respond(request.length);
