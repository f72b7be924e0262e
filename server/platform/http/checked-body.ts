import type * as z from 'zod'
import { asBuffer } from '../threads/threads.js'
import { parseJsonBody } from './json-body.js'
import { parseOrRefuse } from './problem.js'
import { unknownFieldFinder } from './unknown-fields.js'

/** Checks a JSON body as routes do, for a handler that takes the bytes to a thread. */
export function bodyChecker<Schema extends z.ZodType>(schema: Schema) {
  const findUnknown = unknownFieldFinder(schema)
  return (bytes: Uint8Array) => {
    const sent = parseJsonBody(asBuffer(bytes))
    return { body: parseOrRefuse(schema, sent), unknownFields: findUnknown(sent) }
  }
}
