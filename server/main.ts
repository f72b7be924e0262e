#!/usr/bin/env node
import { Command } from 'commander'
import { StartError } from './platform/start-error.js'
import { VERSION } from './platform/version.js'

const COMMANDS = new Map<string, () => Promise<Command>>([
  ['serve', async () => (await import('./cli/serve.js')).serveCommand],
  ['demo', async () => (await import('./cli/demo.js')).demoCommand],
  ['import', async () => (await import('./cli/import.js')).importCommand],
  ['export', async () => (await import('./cli/export.js')).exportCommand],
  ['run', async () => (await import('./cli/run.js')).runCommand],
  ['gate', async () => (await import('./cli/gate.js')).gateCommand],
  ['taxonomy', async () => (await import('./cli/taxonomy.js')).taxonomyCommand],
  ['backup', async () => (await import('./cli/backup.js')).backupCommand],
  ['restore', async () => (await import('./cli/backup.js')).restoreCommand],
  ['reset-password', async () => (await import('./cli/reset-password.js')).resetPasswordCommand],
])

const HELP = `
New here? Run "tellback demo".

Commands that work on a running server read:
  TELLBACK_URL         its address (default: http://127.0.0.1:4380)
  TELLBACK_SECRET_KEY  a project's secret key, from Settings`

const program = new Command('tellback')
  .description('Turn what users do after an AI answer into eval cases.')
  .version(VERSION)
  // After a command's name, --version is that command's own.
  .enablePositionalOptions()
  .showHelpAfterError('Add --help for usage.')
  .addHelpText('after', HELP)

// A command loads only itself, for a quick start and a small server. Help needs them all.
const named = COMMANDS.get(process.argv[2] ?? '')
for (const load of named ? [named] : COMMANDS.values()) program.addCommand(await load())

try {
  await program.parseAsync()
} catch (error) {
  console.error(error instanceof StartError ? error.message : error)
  process.exit(1)
}
