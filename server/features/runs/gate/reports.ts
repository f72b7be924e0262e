import escapeHtml from 'escape-html'
import { JUDGE_LINE, type GateVerdict, type RunFile } from '../../../contract/runs.js'
import { describeVerdict } from './describe.js'
import { byCategory, isCompared, isInDoubt, type PairedCase } from './pair-cases.js'

export interface Judgement {
  baseline: RunFile
  candidate: RunFile
  pairs: PairedCase[]
  verdict: GateVerdict
}

const ROLES = { baseline: 'Baseline', candidate: 'Candidate' }
const LONGEST_EXCERPT = 160
const MOST_LISTED = { text: 10, markdown: 100 }

/** One line, with nothing that a terminal would act on or XML would refuse. */
function excerpt(text: string | null | undefined): string {
  const line = (text ?? '').replaceAll(/[\s\p{Cc}\p{Cs}\ufffe\uffff]+/gu, ' ').trim()
  const characters = Array.from(line.slice(0, 2 * LONGEST_EXCERPT + 2))
  return characters.length > LONGEST_EXCERPT
    ? `${characters.slice(0, LONGEST_EXCERPT).join('')}…`
    : line
}

function faultOf({ change, baseline, candidate }: PairedCase): string {
  if (change === 'unable') return 'It cannot tell its own good and bad answers apart'
  if (!candidate) return 'The candidate lacks it'
  if (candidate.status === 'error')
    return `Could not be run: ${candidate.error ?? 'no reason given'}`
  if (candidate.status === 'unchecked') {
    const reason = candidate.checks.find(({ passed }) => passed === null)?.reason
    return `Not wholly graded. ${reason ?? 'It has no check that can tell.'}`
  }
  if (candidate.status === 'pass')
    return `In the baseline: ${baseline?.error ?? baseline?.status ?? 'missing'}`
  const failed = candidate.checks.filter(({ passed }) => passed === false)
  return (
    failed.map(({ type, value, reason }) => reason ?? `${type} ${value}.`).join(' ') || 'Failed'
  )
}

/** What a person should read: critical cases that did not pass, then regressions, errors and doubts. */
function worthReading({ pairs, verdict }: Judgement): PairedCase[] {
  if (verdict.reason === 'incomparable') return []
  const critical = new Set(verdict.critical)
  return [
    ...pairs.filter(({ caseId }) => critical.has(caseId)),
    ...pairs.filter(
      (pair) =>
        !critical.has(pair.caseId) &&
        (['regression', 'error'].includes(pair.change) || isInDoubt(pair)),
    ),
  ]
}

const kindOf = ({ critical, change }: PairedCase) => (critical ? 'critical' : change)
const questionOf = ({ candidate, baseline }: PairedCase) =>
  candidate?.question ?? baseline?.question
const andMore = (all: unknown[], most: number) =>
  all.length > most ? [`And ${all.length - most} more.`] : []

export function textReport(judgement: Judgement): string {
  const listed = worthReading(judgement)
  const lines = listed.slice(0, MOST_LISTED.text).map((pair) => {
    const head = `  ${kindOf(pair).padEnd(10)} ${excerpt(pair.caseId)}  ${excerpt(questionOf(pair))}`
    const answer = excerpt(pair.candidate?.output)
    const details = [excerpt(faultOf(pair)), ...(answer ? [`Answer: ${answer}`] : [])]
    return [head.trimEnd(), ...details].join(`\n${' '.repeat(13)}`)
  })
  return [
    describeVerdict(judgement.verdict, 'en'),
    ...lines,
    ...andMore(listed, MOST_LISTED.text),
  ].join('\n')
}

/** In a code span, GitHub makes no link, mention or image of a user's words. */
function cell(text: string | null | undefined): string {
  const line = excerpt(text).replaceAll('`', "'").replaceAll(/\\*\|/g, '\\|')
  return line && `\`${line}\``
}

function table(head: string[], rows: (string | number)[][]): string {
  return [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n')
}

export function markdownReport(judgement: Judgement): string {
  const { pairs, verdict } = judgement
  // The tables count the cases that the verdict does.
  const compared = pairs.filter(isCompared)
  const runs = (['baseline', 'candidate'] as const).map((role) => {
    const run = judgement[role]
    const counted =
      verdict.reason === 'incomparable' ? run.results : compared.map((pair) => pair[role])
    const passed = counted.filter((result) => result?.status === 'pass').length
    const pins = [run.promptVersion, run.model, run.judgeVersion, run.datasetHash.slice(0, 12)]
    return [ROLES[role], `${passed} of ${counted.length}`, ...pins.map(cell)]
  })
  const parts = [
    '## Tellback gate',
    `**${describeVerdict(verdict, 'en').replace(JUDGE_LINE, (line) => `\`${line}\``)}**`,
    table(['Run', 'Passed', 'Prompt', 'Model', 'Judge', 'Dataset'], runs),
  ]
  const listed = worthReading(judgement)
  if (listed.length > 0) {
    const rows = listed
      .slice(0, MOST_LISTED.markdown)
      .map((pair) => [
        kindOf(pair),
        ...[pair.caseId, questionOf(pair), pair.candidate?.output, faultOf(pair)].map(cell),
      ])
    parts.push(
      table(['Kind', 'Case', 'Question', 'Answer', 'Why'], rows),
      ...andMore(listed, MOST_LISTED.markdown),
    )
  }
  const categories = verdict.reason === 'incomparable' ? [] : byCategory(pairs)
  if (categories.some(({ category }) => category !== null)) {
    const rows = categories.slice(0, MOST_LISTED.markdown).map((row) => {
      const { category, cases, baselinePassed, candidatePassed, regressions, fixes } = row
      return [
        cell(category) || 'Without a category',
        cases,
        baselinePassed,
        candidatePassed,
        regressions,
        fixes,
      ]
    })
    parts.push(
      table(['Category', 'Cases', 'Passed before', 'Passed now', 'Regressions', 'Fixes'], rows),
    )
  }
  return `${parts.join('\n\n')}\n`
}

interface TestCase {
  group: string
  name: string
  ending?: 'failure' | 'error' | 'skipped'
  message: string
}

/** A case that already failed in the baseline is skipped: it is known, and not this change's doing. */
function endingOf(pair: PairedCase): TestCase['ending'] {
  const { change, critical, candidate } = pair
  if (change === 'regression' || (critical && candidate?.status === 'fail')) return 'failure'
  if (change === 'unable') return critical ? 'error' : 'skipped'
  if (candidate?.status === 'pass') return undefined
  return critical || isInDoubt(pair) ? 'error' : 'skipped'
}

const GATE_ENDINGS = {
  pass: undefined,
  worse: 'failure',
  too_few: 'failure',
  error: 'error',
} as const

/** The verdict is the first test, and each case is one more. */
export function junitReport({ pairs, verdict }: Judgement): string {
  const message = describeVerdict(verdict, 'en')
  const tests: TestCase[] = [
    { group: 'gate', name: 'verdict', ending: GATE_ENDINGS[verdict.outcome], message },
  ]
  for (const pair of verdict.reason === 'incomparable' ? [] : pairs) {
    const name = excerpt(`${pair.caseId} ${questionOf(pair) ?? ''}`)
    const group = excerpt(pair.categories[0] ?? 'cases')
    tests.push({ group, name, ending: endingOf(pair), message: excerpt(faultOf(pair)) })
  }
  const count = (wanted: TestCase['ending']) =>
    tests.filter(({ ending }) => ending === wanted).length
  const totals = `failures="${count('failure')}" errors="${count('error')}" skipped="${count('skipped')}"`
  const lines = tests.map((test) => {
    const ending = test.ending ? `<${test.ending} message="${escapeHtml(test.message)}"/>` : ''
    return `  <testcase classname="${escapeHtml(test.group)}" name="${escapeHtml(test.name)}">${ending}</testcase>`
  })
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuite name="Tellback gate" tests="${tests.length}" ${totals}>`,
    ...lines,
    '</testsuite>\n',
  ].join('\n')
}
