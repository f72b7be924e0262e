import { STATUS_CODES } from 'node:http'
import type * as z from 'zod'
import type { Problem } from '../../contract/common.js'

/** An error that becomes an RFC 9457 reply. The console translates it by its `code`. */
export class HttpProblem extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    detail: string,
    readonly retryAfterSeconds?: number,
  ) {
    super(detail)
  }

  toJSON(): Problem {
    const { status, code, message } = this
    return { type: 'about:blank', title: STATUS_CODES[status] ?? '', status, detail: message, code }
  }
}

export function busy(detail: string): HttpProblem {
  return new HttpProblem(503, 'busy', detail, 2)
}

/** Names the first few faults by their path, as in `traces[3].id: is a placeholder`. */
export function describeIssues(error: z.ZodError): string {
  return error.issues.flatMap(innermost).slice(0, 3).map(describeIssue).join('; ')
}

// A union hides the real fault behind "Invalid input": follow the branch whose type matched.
function innermost(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code !== 'invalid_union') return [issue]
  const branch = issue.errors.find((issues) => issues.some(isPastType))
  if (!branch) return [issue]
  return branch.flatMap((inner) => innermost({ ...inner, path: [...issue.path, ...inner.path] }))
}

function isPastType({ path, code }: z.core.$ZodIssue): boolean {
  return path.length > 0 || code === 'too_big' || code === 'custom'
}

function describeIssue({ path, message }: z.core.$ZodIssue): string {
  const place = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`))
  return path.length > 0 ? `${place.join('').replace(/^\./, '')}: ${message}` : message
}

export function parseOrRefuse<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
): z.output<Schema> {
  const parsed = schema.safeParse(value)
  if (!parsed.success) throw new HttpProblem(400, 'invalid', describeIssues(parsed.error))
  return parsed.data
}
