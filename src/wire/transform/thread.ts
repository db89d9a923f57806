/** The entry of a thread that runs scripts. Each run gets a new QuickJS runtime, which has no way to reach outside. */
import { randomBytes } from 'node:crypto';
import { isMainThread } from 'node:worker_threads';
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSWASMModule,
  RELEASE_SYNC,
  Scope,
} from 'quickjs-emscripten';
import { CONSOLE, EXACT_NUMBERS, LOCALES, PRELUDE, USES_LOCALES } from './guest.ts';
import { type Job, type JobResult, MAX_OUTPUT_BYTES, TOO_LONG, type Verdict } from './job.ts';
import { answerLocaleCall } from './locales.ts';

/** Node has it, but TypeScript declares it only for browsers. */
declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => object };

const PAGES_PER_MIB = 16;
const MOST_MIB = 64;
const STACK_BYTES = 200 * 1024;
/**
 * QuickJS asks whether to go on after every 10,000 jumps and calls. Counting those checks judges a script the same on a
 * busy machine. The time is for a script that spends it inside built-in functions.
 */
const LIMITS = { checks: 300, ms: 2000 };
const BRIEF_LIMITS = { checks: 30, ms: 250 };
const MOST_LINES = 100;
const MOST_LINE_LENGTH = 2000;
const MOST_PROBLEM_LENGTH = 500;
const FILE = 'transformation';
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[-+.\deE]*/g;

// QuickJS asks this for the time zone. A script must give the same body on every machine.
if (!isMainThread) Date.prototype.getTimezoneOffset = () => 0;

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

function keepLine(logs: string[], line: string): void {
  if (logs.length === MOST_LINES) logs.push(`Only the first ${MOST_LINES} lines are shown.`);
  if (logs.length > MOST_LINES) return;
  logs.push((line.length > MOST_LINE_LENGTH ? `${line.slice(0, MOST_LINE_LENGTH)}…` : line).toWellFormed());
}

/** What one run has used. */
class Meter {
  readonly #startedAt = performance.now();
  checks = 0;
  wasStopped = false;

  constructor(private readonly most: typeof LIMITS) {}

  exceeds({ checks, ms }: typeof LIMITS): boolean {
    return this.checks > checks || performance.now() - this.#startedAt > ms;
  }

  /** Whoever is told so stops the script. */
  isOver(): boolean {
    this.wasStopped ||= this.exceeds(this.most);
    return this.wasStopped;
  }
}

function runIn(
  vm: QuickJSContext,
  scope: Scope,
  { script, input, keepsLogs }: Job,
  meter: Meter,
  logs: string[],
): Verdict {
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
  function lend(guest: string, host: (text: string) => string | undefined) {
    const lent = vm.newFunction('host', (text) => {
      if (meter.isOver()) throw new Error(TOO_LONG);
      return vm.newString(host(vm.getString(text)) ?? '');
    });
    call(evaluate(guest), scope.manage(lent));
  }
  if (keepsLogs) lend(CONSOLE, (line) => void keepLine(logs, line));
  if (USES_LOCALES.test(script)) lend(LOCALES, answerLocaleCall);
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

  const text = vm.getString(
    call(callHandler, handler, json, input.eventType, payload as string, input.url, input.params),
  );
  if (Buffer.byteLength(text) > MAX_OUTPUT_BYTES) throw new ScriptFailed('It returned more than 2 MiB.');
  const headEnd = text.indexOf('\n');
  return { output: { ...JSON.parse(text.slice(0, headEnd)), payload: text.slice(headEnd + 1) || undefined } };
}

function runWithinLimits(quickJs: QuickJSWASMModule, job: Job, meter: Meter, logs: string[]): Verdict {
  function interruptHandler() {
    meter.checks++;
    return meter.isOver();
  }
  try {
    return Scope.withScope((scope) => {
      const runtime = scope.manage(quickJs.newRuntime({ interruptHandler, maxStackSizeBytes: STACK_BYTES }));
      const verdict = runIn(scope.manage(runtime.newContext()), scope, job, meter, logs);
      // The script may have caught the error of a function that we lent it.
      return meter.wasStopped ? { problem: TOO_LONG } : verdict;
    });
  } catch (error) {
    const isOrderly = error instanceof ScriptFailed;
    // It may have been left in any state, and memory that has grown is never given back.
    if (!isOrderly || error.message.includes('memory')) loading = undefined;
    if (meter.wasStopped) return { problem: TOO_LONG };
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
  const meter = new Meter(job.isBrief ? BRIEF_LIMITS : LIMITS);
  const logs: string[] = [];
  const verdict = runWithinLimits(quickJs, job, meter, logs);
  return { ...verdict, logs, isSlow: meter.exceeds(BRIEF_LIMITS), isCutOff: meter.wasStopped };
}
