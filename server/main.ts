#!/usr/bin/env node
import { Command } from 'commander'
import { backupCommand, restoreCommand } from './cli/backup.js'
import { demoCommand } from './cli/demo.js'
import { exportCommand } from './cli/export.js'
import { gateCommand } from './cli/gate.js'
import { importCommand } from './cli/import.js'
import { resetPasswordCommand } from './cli/reset-password.js'
import { runCommand } from './cli/run.js'
import { serveCommand } from './cli/serve.js'
import { taxonomyCommand } from './cli/taxonomy.js'
import { StartError } from './platform/start-error.js'
import { VERSION } from './platform/version.js'

const HELP = `
New here? Run "tellback demo".

Commands that work on a running server read:
  TELLBACK_URL         its address (default: http://127.0.0.1:4380)
  TELLBACK_SECRET_KEY  a project's secret key, from Settings`

const program = new Command('tellback')
  .description('Turn what users do after an AI answer into eval cases.')
  .version(VERSION, '-V')
  .showHelpAfterError('Add --help for usage.')
  .addHelpText('after', HELP)
  .addCommand(serveCommand)
  .addCommand(demoCommand)
  .addCommand(importCommand)
  .addCommand(exportCommand)
  .addCommand(runCommand)
  .addCommand(gateCommand)
  .addCommand(taxonomyCommand)
  .addCommand(backupCommand)
  .addCommand(restoreCommand)
  .addCommand(resetPasswordCommand)

try {
  await program.parseAsync()
} catch (error) {
  console.error(error instanceof StartError ? error.message : error)
  process.exit(1)
}
