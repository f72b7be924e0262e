import { writeFile } from 'node:fs/promises'
import { Command, InvalidArgumentError, Option } from 'commander'
import { gateMargin, gateMode, type GateMode } from '../contract/runs.js'
import { decide, DEFAULT_MARGIN } from '../features/runs/gate/decide.js'
import { pairCases } from '../features/runs/gate/pair-cases.js'
import { junitReport, markdownReport, textReport } from '../features/runs/gate/reports.js'
import { StartError } from '../platform/start-error.js'
import { readRunFile } from './read-run-file.js'

const EXIT_CODES = { pass: 0, worse: 1, error: 2, too_few: 3 }

interface Options {
  baseline: string
  candidate: string
  margin: number
  mode: GateMode
  markdown?: string
  junit?: string
}

export const gateCommand = new Command('gate')
  .description('compare a run with a baseline, and fail unless it is no worse')
  .requiredOption('--baseline <file>', 'the run to compare with')
  .requiredOption('--candidate <file>', 'the run to judge')
  .option('--margin <share>', 'how much worse is still a pass', parseMargin, DEFAULT_MARGIN)
  .addOption(
    new Option('--mode <mode>', 'strict fails on any regression, and suits a small suite')
      .choices(gateMode.options)
      .default('margin'),
  )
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
  const { data, error } = gateMargin.safeParse(text)
  if (error) throw new InvalidArgumentError(error.issues[0]?.message ?? error.message)
  return data
}

async function gate(options: Options): Promise<number> {
  const baseline = await readRunFile(options.baseline)
  const candidate = await readRunFile(options.candidate)
  const verdict = decide(baseline, candidate, options)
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
