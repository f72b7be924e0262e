import { Command, Option } from 'commander'
import { StartError } from '../platform/start-error.js'
import type { RunFlags } from './run-action.js'

const COULD_NOT_RUN = 2

export const runCommand = new Command('run')
  .description("send a dataset's cases to your app, and check the answers")
  .option('--config <file>', 'names the cases and the target', 'tellback.yaml')
  .option('--output <file>', 'where to write the run (default: run.json beside the configuration)')
  .option('--name <name>', 'what to call the run, such as a branch')
  .option('--prompt-version <version>', 'the prompt version that is under test')
  .option('--upload', 'also store the run on the server')
  .addOption(
    new Option('--upload-only <file>', 'store an earlier run, and run nothing').conflicts([
      'output',
      'name',
      'promptVersion',
      'fromPromptfoo',
    ]),
  )
  .addOption(
    new Option('--from-promptfoo <file>', "import promptfoo's JSON results").conflicts('config'),
  )
  .option('--column <number>', 'which provider and prompt to import, if there are several', Number)
  .addHelpText('after', '\nExits 2 if nothing could be run. "tellback gate" judges the results.')
  .action(async (flags: RunFlags) => {
    // Loaded here, so that the other commands start quickly.
    const { run } = await import('./run-action.js')
    try {
      if (!(await run(flags))) process.exitCode = COULD_NOT_RUN
    } catch (error) {
      console.error(error instanceof StartError ? error.message : error)
      process.exitCode = COULD_NOT_RUN
    }
  })
