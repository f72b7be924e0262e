import { setFlagsFromString } from 'node:v8'
import { Command } from 'commander'
import { readConfig } from '../platform/config.js'
import { closeOnSignal } from './close-on-signal.js'

// By default each thread's heap may grow to four times what is live, and on few cores the helpers of
// a minor collection mostly wait for each other.
const COLLECTOR_FLAGS = ['--heap-growing-percent=60', '--no-parallel-scavenge']

export const serveCommand = new Command('serve')
  .description('Run the server and its console')
  .option('--port <port>', 'port to listen on (default: 4380)')
  .option('--host <host>', 'address to listen on (default: 127.0.0.1)')
  .option('--data-dir <dir>', 'where the embedded database lives (default: .tellback)')
  .action(async (options: { port?: string; host?: string; dataDir?: string }) => {
    const config = readConfig({
      ...process.env,
      TELLBACK_PORT: options.port ?? process.env.TELLBACK_PORT,
      TELLBACK_HOST: options.host ?? process.env.TELLBACK_HOST,
      TELLBACK_DATA_DIR: options.dataDir ?? process.env.TELLBACK_DATA_DIR,
    })
    for (const flag of COLLECTOR_FLAGS) setFlagsFromString(flag)
    // Loaded here, so that the client commands start quickly.
    const { startServer } = await import('../app.js')
    const server = await startServer({ config })
    closeOnSignal(server.close)
    console.log(`Tellback is running at ${server.url}`)
    console.log(
      `Its data is in ${config.databaseUrl ? 'PostgreSQL (DATABASE_URL)' : config.dataDir}`,
    )
    if (server.setupLink) console.log(`Set it up with this one-time link: ${server.setupLink}`)
  })
