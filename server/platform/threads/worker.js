// JavaScript, checked by tsc: no test runner's TypeScript loader reaches into a worker thread.
import { workerData } from 'piscina'

if (workerData.fromSource) (await import('tsx/esm/api')).register()
const { HttpProblem } = await import('../http/problem.js')

/**
 * @param {import('./threads.js').Call} call
 * @returns {Promise<unknown>}
 */
async function perform({ moduleUrl, name, parameters }) {
  const values = []
  for (const given of parameters) {
    values.push('madeBy' in given ? await perform(given.madeBy) : given.value)
  }
  return (await import(moduleUrl))[name](...values)
}

/**
 * @param {import('./threads.js').Call} call
 * @returns {Promise<import('./threads.js').Outcome>}
 */
export default async function answer(call) {
  try {
    return { value: await perform(call) }
  } catch (error) {
    // A copy of an error keeps only its message.
    if (!(error instanceof HttpProblem)) throw error
    return { problem: [error.status, error.code, error.message, error.retryAfterSeconds] }
  }
}
