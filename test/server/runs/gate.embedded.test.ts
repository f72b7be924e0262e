import { execFile } from 'node:child_process'
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { JUDGE_LINE, runFile } from '../../../server/contract/runs.js'
import { decide } from '../../../server/features/runs/gate/decide.js'
import { describeVerdict } from '../../../server/features/runs/gate/describe.js'
import { pairCases } from '../../../server/features/runs/gate/pair-cases.js'
import {
  junitReport,
  markdownReport,
  textReport,
} from '../../../server/features/runs/gate/reports.js'
import { seededRandom } from '../../../server/platform/random.js'
import { passShare } from '../../support/gate-simulation.js'

const STATUSES = { p: 'pass', f: 'fail', e: 'error', u: 'unchecked', x: 'unchecked' }

/** `{ pf: 2 }` is two cases that passed and then failed. A dash is a missing case, `x` is unable to tell, and `!` marks a critical one. */
function runsOf(counts, candidatePins = {}) {
  const kinds = Object.entries(counts).flatMap(([kind, count]) => Array(count).fill(kind))
  const side = (at) =>
    kinds.flatMap((kind, index) =>
      kind[at] === '-'
        ? []
        : {
            caseId: `c${index}`,
            status: STATUSES[kind[at]],
            critical: kind.endsWith('!'),
            unable: kind[at] === 'x' ? 'passes_bad' : undefined,
          },
    )
  return [
    runFile.parse({ datasetHash: 'h', results: side(0) }),
    runFile.parse({ datasetHash: 'h', results: side(1).reverse(), ...candidatePins }),
  ]
}

test('strict mode gives no pass when most cases are unable to tell', () => {
  const reasonOf = (counts) => decide(...runsOf(counts), { mode: 'strict' }).reason
  expect([reasonOf({ pp: 1, px: 199 }), reasonOf({ pp: 5, px: 5 })]).toEqual([
    'unable',
    'no_regression',
  ])
})

test.each([
  [{ pp: 59 }, 'within_margin'],
  [{ pp: 58 }, 'too_few'],
  [{ pp: 60, xe: 40 }, 'errors'],
  [{}, 'nothing_graded'],
  [{ pp: 9, pf: 1 }, 'too_few'],
  [{ pf: 10 }, 'beyond_margin'],
  [{ pp: 80, ff: 19, pf: 1 }, 'within_margin'],
  [{ pp: 270, pf: 30 }, 'beyond_margin'],
  [{ pp: 2970, pf: 30 }, 'within_margin'],
  [{ pp: 299, 'ff!': 1 }, 'critical_failed'],
  [{ pp: 299, 'pe!': 1 }, 'critical_not_run'],
  [{ pp: 299, 'uu!': 1 }, 'critical_not_run'],
  [{ pp: 299, pe: 1 }, 'within_margin'],
  [{ pp: 200, pe: 100 }, 'errors'],
  [{ pp: 200, 'p-': 100 }, 'errors'],
  [{ pp: 200, ef: 100 }, 'errors'],
  [{ ee: 300 }, 'errors'],
  [{ ff: 1, fe: 199 }, 'errors'],
  [{ fp: 1, 'f-': 199 }, 'errors'],
  [{ pp: 100, fe: 100 }, 'errors'],
  [{ pp: 1, ep: 199 }, 'errors'],
  [{ pp: 58, fe: 1 }, 'errors'],
  [{ pp: 10, uu: 290 }, 'unchecked'],
  [{ pp: 10, fu: 290 }, 'unchecked'],
  [{ pp: 10, up: 290 }, 'unchecked'],
  [{ pp: 200, pu: 100 }, 'unchecked'],
  [{ pp: 10, uu: 2 }, 'too_few'],
  [{ pp: 59, px: 50, xf: 50 }, 'within_margin'],
  [{ pp: 58, xp: 50 }, 'too_few'],
  [{ xx: 100 }, 'nothing_graded'],
  [{ pp: 299, 'xp!': 1 }, 'critical_not_run'],
])('%j gives %s', (counts, reason) => {
  expect(decide(...runsOf(counts)).reason).toBe(reason)
})

test.each([
  [{ pp: 1 }, 'no_regression'],
  [{ pp: 2, ff: 1, fp: 1, xx: 1, uu: 1 }, 'no_regression'],
  [{ fp: 300, pf: 1, pe: 1 }, 'regressed'],
  [{ pp: 300, fe: 1 }, 'errors'],
  [{ pp: 300, '-p': 1 }, 'errors'],
  [{ pp: 3, pu: 1 }, 'unchecked'],
  [{ fu: 3 }, 'unchecked'],
  [{}, 'nothing_graded'],
  [{ pp: 3, 'ff!': 1 }, 'critical_failed'],
  [{ pp: 3, 'px!': 1 }, 'critical_not_run'],
])('in strict mode, %j gives %s', (counts, reason) => {
  expect(decide(...runsOf(counts), { mode: 'strict' }).reason).toBe(reason)
})

test('an error in place of any result never turns a non-pass into a pass', () => {
  const random = seededRandom(18)
  const kinds = ['pf', 'fp', 'fp', 'ff', 'uu', 'pu', 'fu', 'up', 'uf', 'ep', 'ef', 'fe', 'px', 'xp']
  const rules = [{ margin: 0.05 }, { margin: 0.1 }, { margin: 0.25 }, { mode: 'strict' }]
  const seen = { pass: 0, other: 0 }
  for (let round = 0; round < 400; round++) {
    const counts = { pp: 0 }
    while (random.chance(0.96)) counts.pp++
    for (const kind of kinds) while (random.chance(0.25)) counts[kind] = (counts[kind] ?? 0) + 1
    const rule = rules[round % rules.length]
    const passes = (given) => decide(...runsOf(given), rule).outcome === 'pass'
    const isPass = passes(counts)
    seen[isPass ? 'pass' : 'other']++
    if (isPass) continue
    for (const kind of Object.keys(counts).filter((one) => counts[one] > 0)) {
      const crashed = { ...counts, [kind]: counts[kind] - 1 }
      crashed[`${kind[0]}e`] = (crashed[`${kind[0]}e`] ?? 0) + 1
      expect(passes(crashed), JSON.stringify({ counts, kind, rule })).toBe(false)
    }
  }
  expect(Math.min(seen.pass, seen.other)).toBeGreaterThan(40)
})

test.each([
  { type: 'rubric', value: 'Polite', passed: null },
  { type: 'label', value: 'Shares words', passed: true },
])('a pass that rests on $type and names no grader is unchecked, in every report', (check) => {
  const [baseline, candidate] = runsOf({ pp: 100 })
  for (const result of [...baseline.results, ...candidate.results]) result.checks = [check]
  const verdict = decide(baseline, candidate)
  expect(verdict).toMatchObject({ reason: 'unchecked', cases: 0, unchecked: 100, ungraded: 100 })
  const pairs = pairCases(baseline.results, candidate.results)
  const reports = [textReport, markdownReport, junitReport].map((report) =>
    report({ baseline, candidate, pairs, verdict }),
  )
  for (const report of [...reports, describeVerdict(verdict, 'zh')]) {
    expect(report.replaceAll('&quot;', '"').replaceAll('&#39;', "'")).toContain(JUDGE_LINE)
  }
})

test('as many cases as it asks for do tell', () => {
  expect(decide(...runsOf({ pp: 20 })).needed).toBe(59)
  const { needed } = decide(...runsOf({ pp: 46, pf: 2, fp: 2 }))
  const flips = Math.round(needed * 0.04)
  expect(decide(...runsOf({ pp: needed - 2 * flips, pf: flips, fp: flips })).outcome).toBe('pass')
})

test('too few cases name the narrowest margin that they pass', () => {
  const runs = runsOf({ pp: 29 })
  expect(describeVerdict(decide(...runs), 'en')).toContain('(--margin 0.1)')
  expect([0.09, 0.1].map((margin) => decide(...runs, { margin }).outcome)).toEqual([
    'too_few',
    'pass',
  ])
  expect(decide(...runsOf({})).passingMargin).toBeNull()
})

test('reports show a regression’s answer, and count the cases that the verdict counts', () => {
  const [baseline, candidate] = runsOf({ pp: 3, uu: 2, pf: 1 })
  Object.assign(candidate.results[0], { output: 'No idea.', categories: ['Refunds'] })
  const pairs = pairCases(baseline.results, candidate.results)
  const judgement = { baseline, candidate, pairs, verdict: decide(baseline, candidate) }
  expect(textReport(judgement)).toContain('Answer: No idea.')
  expect(markdownReport(judgement)).toMatch(
    /Of 4 cases, 3 pass[^]*Candidate \| 3 of 4[^]*`No idea.`[^]*Without a category \| 3 /,
  )
})

test('runs that cannot be compared say why', () => {
  const verdict = decide(...runsOf({ pp: 100 }, { datasetHash: 'other', judgeVersion: '2' }))
  expect(verdict.outcome).toBe('error')
  expect(describeVerdict(verdict, 'en')).toMatch(/different cases.*different judges/)
})

test.each([20, 55, 60, 100, 300])(
  'a candidate worse by the margin seldom passes, on %i cases',
  (cases) => {
    const runs = 2000
    const simulationError = 2 * Math.sqrt((0.05 * 0.95) / runs)
    for (const flipping of [0, 0.05]) {
      expect(passShare({ cases, flipping, loss: 0.05, runs })).toBeLessThanOrEqual(
        0.05 + simulationError,
      )
    }
  },
)

test('an equal candidate usually passes on 300 cases', () => {
  expect(passShare({ cases: 300, flipping: 0.05, loss: 0, runs: 1000 })).toBeGreaterThan(0.8)
})

test("the command exits by its verdict, and its reports keep users' words as text", async () => {
  const folder = await mkdtemp(join(tmpdir(), 'tellback-gate-'))
  onTestFinished(() => rm(folder, { recursive: true }))
  async function gate(name, runs, ...more) {
    const files = ['baseline', 'candidate'].map((role) => join(folder, `${name}-${role}.json`))
    await Promise.all(files.map((file, at) => writeFile(file, `\ufeff${JSON.stringify(runs[at])}`)))
    const args = [
      'server/main.ts',
      'gate',
      '--baseline',
      files[0],
      '--candidate',
      files[1],
      ...more,
    ]
    const ended = await promisify(execFile)(process.execPath, ['--import', 'tsx', ...args]).catch(
      (error) => error,
    )
    return [ended.code ?? 0, ended.stdout + ended.stderr]
  }
  const worse = runsOf({ pp: 10, 'pf!': 1 })
  worse[1].results[0].question = '@all | <b>`x`</b>\n\u001b[31m"'
  const [markdown, junit] = [join(folder, 'gate.md'), join(folder, 'gate.xml')]
  const endings = await Promise.all([
    gate('worse', worse, '--markdown', markdown, '--junit', junit),
    gate('typo', runsOf({ pp: 100 }), '--margin', '5'),
    gate('few', runsOf({ pp: 5 })),
    gate('strict', runsOf({ pp: 5 }), '--mode', 'strict'),
  ])
  expect(endings).toEqual([
    [1, expect.stringContaining('1 critical case did not pass')],
    [2, expect.stringContaining('0.05 is 5 points')],
    [3, expect.stringMatching(/about 59.*--mode strict/)],
    [0, expect.stringContaining('no graded case regressed')],
  ])
  expect(await readFile(markdown, 'utf8')).toContain("| `@all \\| <b>'x'</b> [31m\"` |")
  expect(await readFile(junit, 'utf8')).toContain(
    'name="c10 @all | &lt;b&gt;`x`&lt;/b&gt; [31m&quot;"><failure',
  )
})

test('the cases that it asks for settle the margin, and not only the sign', () => {
  const { needed } = decide(...runsOf({ pp: 97, pf: 3 }))
  const regressions = Math.round(needed * 0.03)
  expect(decide(...runsOf({ pp: needed - regressions, pf: regressions })).outcome).toBe('pass')
})
