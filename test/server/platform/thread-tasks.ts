import { isMainThread } from 'node:worker_threads'
import { HttpProblem } from '../../../server/platform/http/problem.js'

export const TASKS = import.meta.url

export function greeter(greeting) {
  return { greet: (name) => `${greeting}, ${name}` }
}

export function act(how, made?) {
  if (how === 'die') process.exit(1)
  if (how === 'refuse') throw new HttpProblem(413, 'too_large', 'Too many words', 3)
  return { isMainThread, said: made?.greet(how) }
}
