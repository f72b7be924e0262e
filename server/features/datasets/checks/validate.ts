import type { Check } from '../../../contract/cases.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import { compileCheck, isExact } from '../grading/apply-check.js'

const HINTS: Partial<Record<Check['type'], string>> = {
  pattern: 'the pattern is not valid RE2, which has no lookaround or backreferences: ',
}

/** `place` names the checks in the request, as in `cases[3].checks`. */
export function requireSoundChecks(checks: Check[], place: string): void {
  checks.forEach((check, index) => {
    const fault = faultIn(check)
    if (fault) throw new HttpProblem(422, 'invalid_check', `${place}[${index}]: ${fault}`)
  })
}

function faultIn(check: Check): string | undefined {
  if (check.value.trim() === '') return 'is blank'
  try {
    if (isExact(check)) compileCheck(check)
    return undefined
  } catch (error) {
    return (HINTS[check.type] ?? '') + (error instanceof Error ? error.message : String(error))
  }
}
