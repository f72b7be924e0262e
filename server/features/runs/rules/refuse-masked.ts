import * as z from 'zod'
import { rule } from '../../../contract/rules.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import type { Screen } from '../../traces/index.js'

/** Answers are masked before rules read them, so a phrase that masking hides would never be found. */
export function refuseMaskedPhrases(rules: unknown, screen: Screen): void {
  for (const { name, check } of z.array(rule).safeParse(rules).data ?? []) {
    const isPhrase = check.type === 'contains' || check.type === 'not_contains'
    const masked = screen.mask(check.value)
    if (!isPhrase || masked === check.value) continue
    const detail = `The rule "${name}" could never match, because answers are masked first. Look for "${masked}" instead, or let masking leave this text alone.`
    throw new HttpProblem(400, 'masked_phrase', detail)
  }
}
