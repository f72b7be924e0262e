import { availableParallelism } from 'node:os'
import type { Piscina } from 'piscina'
import { busy, HttpProblem } from '../http/problem.js'

/** Smaller work takes a few milliseconds, and is not worth the hand-over. */
export const LEAST_THREAD_BYTES = 256 * 1024
/** A sender who hangs up leaves its work waiting, so the limit on open requests does not bound this. */
const MOST_WAITING_BYTES = 96 * 1024 * 1024
const IDLE_MS = 10_000

/** A function that a module exports under its own name, and what to call it with. */
export interface Call {
  moduleUrl: string
  name: string
  parameters: ({ value: unknown } | { madeBy: Call })[]
}

export type Outcome = { value: unknown } | { problem: ConstructorParameters<typeof HttpProblem> }

const makers = new WeakMap<object, Call>()

/** Each thread holds one input at a time, at several times its size. */
const LANES = {
  requests: createLane(availableParallelism() > 2 ? 2 : 1, LEAST_THREAD_BYTES),
  // A job holds a connection meanwhile, so it waits behind no request, and seldom for a start.
  jobs: createLane(1, 8 * LEAST_THREAD_BYTES),
}

function callOf(moduleUrl: string, name: string, values: unknown[]): Call {
  const parameters = values.map((value) => {
    const madeBy = typeof value === 'object' && value !== null && makers.get(value)
    return madeBy ? { madeBy } : { value }
  })
  return { moduleUrl, name, parameters }
}

/** Makes an object that holds functions, and so cannot be copied, in a way that a thread can repeat. */
export function rebuildable<Values extends unknown[], Made extends object>(
  moduleUrl: string,
  make: (...values: Values) => Made,
  ...values: Values
): Made {
  const made = make(...values)
  makers.set(made, callOf(moduleUrl, make.name, values))
  return made
}

/** Loaded at first use. Threads start on demand, end when idle, and never keep the process alive. */
async function openPool(maxThreads: number): Promise<Piscina<Call, Outcome>> {
  const { Piscina } = await import('piscina')
  const opened = new Piscina<Call, Outcome>({
    filename: new URL('worker.js', import.meta.url).href,
    workerData: { fromSource: import.meta.url.endsWith('.ts') },
    execArgv: [],
    // A request's objects live until it is read. With this much room, they die young.
    resourceLimits: { maxYoungGenerationSizeMb: 96 },
    minThreads: 0,
    maxThreads,
    idleTimeout: IDLE_MS,
    recordTiming: false,
  })
  // Only a thread that dies with no work in hand is reported here, and another takes its place.
  return opened.on('error', () => {})
}

/** Work waits here, as the pool would start no thread for its own queue when its last one dies. */
function createLane(threads: number, leastBytes: number) {
  const waiting: (() => void)[] = []
  let pool: Promise<Piscina<Call, Outcome>> | undefined
  let freeThreads = threads
  let heldBytes = 0

  async function run(call: Call, bytes: number): Promise<Outcome> {
    if (heldBytes > MOST_WAITING_BYTES) {
      throw busy('Too many large requests are waiting. Try again shortly.')
    }
    heldBytes += bytes
    if (freeThreads > 0) freeThreads -= 1
    else await new Promise<void>((resolve) => waiting.push(resolve))
    try {
      pool ??= openPool(threads)
      return await (await pool).run(call)
    } finally {
      heldBytes -= bytes
      const next = waiting.shift()
      if (next) next()
      else freeThreads += 1
    }
  }

  return { leastBytes, run }
}

/**
 * Runs a pure `task` off the thread that answers people, when its input of `bytes` is large.
 * Parameters and the result are copied, so a Buffer arrives as a plain Uint8Array.
 */
export function threaded<Values extends unknown[], Result>(
  moduleUrl: string,
  task: (...values: Values) => Result,
  lane: keyof typeof LANES = 'requests',
) {
  const { leastBytes, run } = LANES[lane]
  return async (bytes: number, ...values: Values): Promise<Result> => {
    if (bytes < leastBytes) return task(...values)
    const outcome = await run(callOf(moduleUrl, task.name, values), bytes)
    if ('problem' in outcome) throw new HttpProblem(...outcome.problem)
    return outcome.value as Result
  }
}

/** A Buffer again, over the same memory. */
export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength)
}
