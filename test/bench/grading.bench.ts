// Labels rated RAG answers through the API, accepts every proposal, and grades other answers.
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import pMap from 'p-map'
import { gradeAnswer } from '../../server/features/datasets/index.js'
import { rubricGrader } from '../../server/features/runs/judge/grade-rubric.js'
import { askEndpoint } from '../../server/platform/model/ask.js'
import { cohensKappa, observedAgreement } from '../../server/platform/statistics/kappa.js'
import { storeTraces } from '../support/builders.js'
import { linesOf } from '../support/exported.js'
import { startTestServer } from '../support/server.js'

const USAGE =
  'npm run bench -- grading FOLDER [--judge BASE_URL --model NAME] [--rows N]; the key is JUDGE_KEY'
const MOST_WRONG = 0.05

const rated = (row, rating) =>
  row.answers.filter((one) => one.rating === rating).map(({ text }) => text)

/** A row's first good answer is passed. Each bad one is failed, with that answer as its correction. */
function labelsOf(row) {
  const [approved] = rated(row, 'good')
  const failed = rated(row, 'bad').map((answer) => ({
    answer,
    verdict: 'fail',
    correction: approved,
  }))
  const passed = approved ? [{ answer: approved, verdict: 'pass' }] : []
  return [...passed, ...failed].map((label, index) => ({ ...label, row, id: `${row.id}.${index}` }))
}

async function makeCases(labels) {
  const app = await startTestServer()
  async function post(path, body) {
    const reply = await app.api('POST', `/api/v1/${path}`, body)
    if (reply.status !== 200) throw new Error(JSON.stringify(reply.body))
  }
  try {
    for (const { id, row, answer, verdict, correction } of labels) {
      const steps = [{ kind: 'retrieval', documents: row.documents }]
      await storeTraces(app, { id, input: row.messages, output: answer, steps })
      await post('labels', { traceId: id, annotator: 'bench', verdict, correction })
    }
    await post('datasets/rag/cases', { traceIds: labels.map(({ id }) => id) })
    await post('datasets/rag/cases/accept-checks', {})
    return linesOf((await app.api('GET', '/api/v1/datasets/rag/export')).body)
  } finally {
    await app.close()
  }
}

/** The answers to try on a case, each with the verdict that it deserves. */
function trialsOf({ row, answer, verdict, correction }, evalCase, elsewhere) {
  const [approved, ...otherGood] = rated(row, 'good')
  const isNew = (text) => text !== answer && text !== approved
  const trials = (kind, deserves, texts) =>
    texts.map((text) => ({ kind, deserves, text, evalCase }))
  return [
    ...trials('labelled', verdict, [answer]),
    ...trials('labelled', 'pass', correction ? [correction] : []),
    ...trials('other good', 'pass', otherGood.filter(isNew)),
    ...trials('other bad', 'fail', rated(row, 'bad').filter(isNew)),
    ...trials('negated', 'fail', approved ? [`None of this is true. ${approved}`] : []),
    ...trials('off-topic', 'fail', [elsewhere]),
  ]
}

function judgeOf({ judge: baseUrl, model }) {
  if (!baseUrl) return undefined
  const endpoint = { baseUrl, model, key: process.env.JUDGE_KEY, fetch }
  const grade = rubricGrader((question) =>
    askEndpoint(endpoint, { ...question, timeoutMs: 300_000 }),
  )
  const asked = new Map()
  return (input) => {
    const key = JSON.stringify(input)
    if (!asked.has(key)) asked.set(key, grade(input))
    return asked.get(key)
  }
}

const percent = (part, whole) => (whole ? `${((100 * part) / whole).toFixed(1)}%` : '–')
const hasVerdict = ({ status }) => status === 'pass' || status === 'fail'
const isWrong = (trial) => hasVerdict(trial) && trial.status !== trial.deserves

function summaryOf(trials) {
  const count = (test) => trials.filter(test).length
  return {
    answers: trials.length,
    passed: count(({ status }) => status === 'pass'),
    failed: count(({ status }) => status === 'fail'),
    unchecked: count(({ status }) => status === 'unchecked'),
    errors: count(({ status }) => status === 'error'),
    'got a verdict': percent(count(hasVerdict), trials.length),
    wrong: percent(count(isWrong), trials.length),
  }
}

function reportAgreement(graded) {
  const ratedByPeople = graded.filter(({ kind }) => kind.startsWith('other'))
  const judged = ratedByPeople.filter(({ gradedBy }) => gradedBy === 'judge')
  const counts = {
    total: judged.length,
    first: judged.filter(({ status }) => status === 'fail').length,
    second: judged.filter(({ deserves }) => deserves === 'fail').length,
    both: judged.filter(({ status, deserves }) => status === 'fail' && deserves === 'fail').length,
  }
  const unable = new Set(graded.filter((one) => one.unable).map(({ evalCase }) => evalCase.id))
  console.log(`Cases that cannot tell with this judge: ${unable.size}.`)
  console.log(
    `The judge graded ${judged.length} of the ${ratedByPeople.length} other rated answers.`,
  )
  if (judged.length === 0) return
  const kappa = cohensKappa(counts)?.toFixed(2) ?? 'undefined'
  console.log(
    `It agrees with people's ratings on ${percent(observedAgreement(counts), 1)} (kappa ${kappa}).`,
  )
}

export async function run(args) {
  const options = {
    judge: { type: 'string' },
    model: { type: 'string' },
    rows: { type: 'string' },
  } as const
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true })
  if (positionals.length !== 1 || Boolean(values.judge) !== Boolean(values.model))
    throw new Error(USAGE)
  const all = linesOf(await readFile(join(positionals[0], 'answers-rag.jsonl'), 'utf8'))
  const labels = all.slice(0, Number(values.rows ?? Infinity)).flatMap(labelsOf)
  const cases = await makeCases(labels)

  const trials = labels.flatMap((label, index) => {
    const farRow = all[(all.indexOf(label.row) + Math.floor(all.length / 2)) % all.length]
    return trialsOf(label, cases[index], farRow.answers[0].text)
  })
  const judge = judgeOf(values)
  const grade = async (trial) => ({
    ...trial,
    ...(await gradeAnswer(trial.evalCase, { text: trial.text, toolCalls: [] }, judge)),
  })
  const graded = await pMap(trials, grade, { concurrency: 4 })

  const ofKind = (...kinds) => graded.filter(({ kind }) => kinds.includes(kind))
  const kinds = [...new Set(graded.map(({ kind }) => kind))]
  const withChecks = cases.filter(({ checks }) => checks.length > 0).length
  console.log(
    `${cases.length} cases, ${withChecks} with a proposed check. Judge: ${values.model ?? 'none'}.`,
  )
  console.table({
    ...Object.fromEntries(kinds.map((kind) => [kind, summaryOf(ofKind(kind))])),
    all: summaryOf(graded),
  })
  if (judge) reportAgreement(graded)

  const isWithin = (some) => some.filter(isWrong).length <= MOST_WRONG * some.length
  const targets = {
    'At most 5% of other good answers failed': isWithin(ofKind('other good')),
    'At most 5% of bad, negated or off-topic answers passed': isWithin(
      ofKind('other bad', 'negated', 'off-topic'),
    ),
    'Every labelled answer was graded as labelled': ofKind('labelled').every(
      (one) => one.status === one.deserves,
    ),
  }
  for (const [target, isMet] of Object.entries(targets))
    console.log(`${target}: ${isMet ? 'yes' : 'NO'}`)
  if (Object.values(targets).includes(false)) process.exitCode = 1
}
