/** The entry of a thread that runs scripts. Each run gets a new QuickJS runtime, which has no way to reach outside. */
import { randomBytes } from 'node:crypto';
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSWASMModule,
  RELEASE_SYNC,
  Scope,
} from 'quickjs-emscripten';
import { EXACT_NUMBERS, PRELUDE } from './guest.ts';
import { type Job, type JobResult, MAX_OUTPUT_BYTES, type Verdict } from './job.ts';

/** Node has it, but TypeScript declares it only for browsers. */
declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => object };

const PAGES_PER_MIB = 16;
const MOST_MIB = 64;
const STACK_BYTES = 200 * 1024;
/** QuickJS asks whether to go on after every 10,000 jumps and calls. Counting those judges a script the same on a busy machine. */
const MOST_CHECKS = 300;
/** For a script that spends its time inside built-in functions. */
const MOST_MS = 2000;
const MOST_PROBLEM_LENGTH = 500;
const FILE = 'transformation';
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[-+.\deE]*/g;

let loading: Promise<QuickJSWASMModule> | undefined;

/** QuickJS's own memory limit miscounts in this build, so the bound is on the memory that it runs in. */
function load(): Promise<QuickJSWASMModule> {
  const wasmMemory = new WebAssembly.Memory({ initial: 16 * PAGES_PER_MIB, maximum: MOST_MIB * PAGES_PER_MIB });
  return newQuickJSWASMModuleFromVariant(newVariant(RELEASE_SYNC, { wasmMemory }));
}

class ScriptFailed extends Error {}

function describe(thrown: unknown): string {
  // With no memory left, QuickJS cannot even make the error.
  if (thrown === null || thrown === '' || Object(thrown).message === 'out of memory')
    return `It ran out of its ${MOST_MIB} MiB of memory.`;
  const { name, message, stack } = Object(thrown);
  if (typeof message !== 'string') return typeof thrown === 'string' ? thrown : String(JSON.stringify(thrown));
  const line = new RegExp(`${FILE}:(\\d+)`).exec(stack)?.[1];
  return `${name}: ${message}${line ? `, on line ${line}` : ''}`;
}

const isExact = (digits: string) =>
  String(Number(digits)) === digits && (/[.e]/.test(digits) || Number.isSafeInteger(Number(digits)));

function runIn(vm: QuickJSContext, scope: Scope, { script, input }: Job): Verdict {
  function unwrap(result: ReturnType<QuickJSContext['evalCode']>): QuickJSHandle {
    if (result.error) throw new ScriptFailed(describe(vm.dump(scope.manage(result.error))));
    return scope.manage(result.value);
  }
  const evaluate = (code: string, file = 'prelude') => unwrap(vm.evalCode(code, file, { type: 'global' }));
  const handleOf = (value: string | number | QuickJSHandle) =>
    typeof value === 'object'
      ? value
      : scope.manage(typeof value === 'string' ? vm.newString(value) : vm.newNumber(value));
  const call = (callee: QuickJSHandle, ...values: Parameters<typeof handleOf>[0][]) =>
    unwrap(vm.callFunction(callee, vm.undefined, values.map(handleOf)));

  const callHandler = call(evaluate(PRELUDE), input?.time ?? 0, ...(input?.seed ?? [1, 2, 3, 4]));
  let mark: string | undefined;
  const payload = input?.payload.replace(STRING_OR_NUMBER, (token) => {
    if (token.startsWith('"') || isExact(token)) return token;
    mark ??= `${randomBytes(12).toString('hex')}_`;
    return `"${mark}${token}"`;
  });
  const json = mark ? call(evaluate(EXACT_NUMBERS), mark) : scope.manage(vm.getProp(vm.global, 'JSON'));
  evaluate(script, FILE);
  const handler = evaluate("typeof handler === 'function' && handler");
  if (vm.typeof(handler) !== 'function') throw new ScriptFailed('It has no function named handler.');
  if (!input) return {};

  const text = vm.getString(call(callHandler, handler, json, input.eventType, payload as string, input.url));
  if (Buffer.byteLength(text) > MAX_OUTPUT_BYTES) throw new ScriptFailed('It returned more than 2 MiB.');
  const headEnd = text.indexOf('\n');
  return { output: { ...JSON.parse(text.slice(0, headEnd)), payload: text.slice(headEnd + 1) || undefined } };
}

function runWithinLimits(quickJs: QuickJSWASMModule, job: Job): Verdict {
  const deadline = performance.now() + MOST_MS;
  let checks = 0;
  let isLate = false;
  const interruptHandler = () => (isLate ||= ++checks > MOST_CHECKS || performance.now() > deadline);
  try {
    return Scope.withScope((scope) => {
      const runtime = scope.manage(quickJs.newRuntime({ interruptHandler, maxStackSizeBytes: STACK_BYTES }));
      return runIn(scope.manage(runtime.newContext()), scope, job);
    });
  } catch (error) {
    const isOrderly = error instanceof ScriptFailed;
    // It may have been left in any state, and memory that has grown is never given back.
    if (!isOrderly || error.message.includes('memory')) loading = undefined;
    if (isLate) return { problem: 'It ran for too long.' };
    return {
      problem: isOrderly
        ? error.message.slice(0, MOST_PROBLEM_LENGTH).toWellFormed()
        : 'It went past the limit on memory or on nesting.',
    };
  }
}

export default async function run(job: Job): Promise<JobResult> {
  loading ??= load();
  const quickJs = await loading;
  const startedAt = performance.now();
  return { ...runWithinLimits(quickJs, job), tookMs: performance.now() - startedAt };
}
