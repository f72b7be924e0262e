import { resolve } from 'node:path'
import { Command, InvalidArgumentError } from 'commander'
import { closeOnSignal } from './close-on-signal.js'

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 65_535) return Number(text)
  throw new InvalidArgumentError('It must be a number from 0 to 65534.')
}

export const demoCommand = new Command('demo')
  .description('Run a scripted shop assistant beside a console with invented data')
  .option('--port <port>', "the console's port; the shop takes the next", parsePort, 4380)
  .option('--data-dir <dir>', "where the demo's data lives", '.tellback-demo')
  .option('--fixed', "correct the assistant's faults, to see a gate pass")
  .action(async (options: { port: number; dataDir: string; fixed?: boolean }) => {
    const dataDir = resolve(options.dataDir)
    // Loaded here, so that the client commands start quickly.
    const { startDemo } = await import('../demo/start-demo.js')
    const onSeeding = () => console.log('Inventing two weeks of conversations…')
    const demo = await startDemo({ ...options, dataDir, onSeeding })
    closeOnSignal(demo.close)
    console.log(`
Tellback's demo is running. Its shop and conversations are invented, and its labels model-labelled.

  Shop     ${demo.shopUrl}
  Console  ${demo.consoleUrl}
  Sign in  ${demo.signInLink}

The sign-in link works once, and each start prints a new one. Stop with Ctrl+C.
To start afresh, delete ${dataDir}`)
  })
