import { writeFile } from 'node:fs/promises'
import { Command, InvalidArgumentError } from 'commander'
import { decide, DEFAULT_MARGIN } from '../features/runs/gate/decide.js'
import { pairCases } from '../features/runs/gate/pair-cases.js'
import { junitReport, markdownReport, textReport } from '../features/runs/gate/reports.js'
import { StartError } from '../platform/start-error.js'
import { readRunFile } from './read-run-file.js'

const EXIT_CODES = { pass: 0, worse: 1, error: 2, too_few: 3 }
const SMALLEST_MARGIN = 0.001

interface Options {
  baseline: string
  candidate: string
  margin: number
  markdown?: string
  junit?: string
}

export const gateCommand = new Command('gate')
  .description('compare a run with a baseline, and fail unless it is no worse')
  .requiredOption('--baseline <file>', 'the run to compare with')
  .requiredOption('--candidate <file>', 'the run to judge')
  .option('--margin <share>', 'how much worse is still a pass', parseMargin, DEFAULT_MARGIN)
  .option('--markdown <file>', 'also write a Markdown report')
  .option('--junit <file>', 'also write a JUnit report')
  .addHelpText('after', '\nExits 0 (pass), 1 (worse), 2 (error) or 3 (too few cases to tell).')
  // A mistyped option must not read as "worse".
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : EXIT_CODES.error))
  .action(async (options: Options) => {
    try {
      process.exitCode = await gate(options)
    } catch (error) {
      console.error(error instanceof StartError ? error.message : error)
      process.exitCode = EXIT_CODES.error
    }
  })

function parseMargin(text: string): number {
  const margin = Number(text)
  if (margin >= SMALLEST_MARGIN && margin < 1) return margin
  throw new InvalidArgumentError(
    `It is a share from ${SMALLEST_MARGIN} to under 1: 0.05 is 5 points.`,
  )
}

async function gate(options: Options): Promise<number> {
  const baseline = await readRunFile(options.baseline)
  const candidate = await readRunFile(options.candidate)
  const verdict = decide(baseline, candidate, options.margin)
  const pairs = pairCases(baseline.results, candidate.results)
  const judgement = { baseline, candidate, pairs, verdict }
  console.log(textReport(judgement))
  if (options.markdown) await save(options.markdown, markdownReport(judgement))
  if (options.junit) await save(options.junit, junitReport(judgement))
  return EXIT_CODES[verdict.outcome]
}

async function save(path: string, report: string): Promise<void> {
  await writeFile(path, report).catch((error: Error) => {
    throw new StartError(`Cannot write ${path}: ${error.message}`)
  })
}
