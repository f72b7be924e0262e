import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'

export const builtServer = ['dist/server/main.js', 'serve']

/** `npm test` has just built it, and the build starts in a third of the time. Otherwise it may be stale. */
export const tellback =
  process.env.npm_lifecycle_event === 'test'
    ? ['dist/server/main.js']
    : ['--import', 'tsx', 'server/main.ts']
export const testedServer = [...tellback, 'serve']

export const processKeys = { publicKey: 'pk_process', secretKey: 'sk_process' }

/** Runs Node with these arguments, until it prints the address that it listens on. */
export async function startServerProcess(args, env = {}) {
  const child = spawn(process.execPath, args, {
    stdio: ['ignore', 'pipe', 'pipe'],
    env: {
      ...process.env,
      TELLBACK_HOST: '127.0.0.1',
      TELLBACK_PORT: '0',
      TELLBACK_PUBLIC_URL: '',
      TELLBACK_LOG_LEVEL: 'warn',
      TELLBACK_RATE_LIMIT: 'off',
      TELLBACK_INIT_PUBLIC_KEY: processKeys.publicKey,
      TELLBACK_INIT_SECRET_KEY: processKeys.secretKey,
      ...env,
    },
  })
  const exited = once(child, 'exit')
  const errors = text(child.stderr)
  const url = await new Promise((resolve, reject) => {
    createInterface(child.stdout).on('line', (line) => {
      const address = /running at (\S+)/.exec(line)
      if (address) resolve(address[1])
    })
    exited.then(async ([code]) => reject(new Error(`Exited with ${code}: ${await errors}`)), reject)
  })
  return {
    url,
    pid: child.pid,
    /** Resolves with the exit code. */
    async stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal)
      const [code] = await exited
      return code
    },
  }
}
