import { createServer } from 'node:http'
import { startServer } from '../app.js'
import { signInLink } from '../features/access/index.js'
import { readConfig } from '../platform/config.js'
import { listen } from '../platform/http/listen.js'
import { demoApi } from './api.js'
import { openDemoFolder } from './demo-folder.js'
import { seedDemo } from './seed/seed-demo.js'
import { shopApp } from './shop/shop-app.js'

const HOST = '127.0.0.1'
const EMAIL = 'demo@example.com'

export interface DemoOptions {
  /** The console's. The shop takes the next one, or any free one when this is 0. */
  port: number
  dataDir: string
  fixed?: boolean
  onSeeding(): void
}

export async function startDemo(options: DemoOptions) {
  const folder = openDemoFolder(options.dataDir)
  // Built from nothing of the environment, so that the demo can never reach a real database.
  const config = readConfig({
    TELLBACK_HOST: HOST,
    TELLBACK_PORT: String(options.port),
    TELLBACK_DATA_DIR: folder.dataDir,
    TELLBACK_LOG_LEVEL: 'warn',
    TELLBACK_ABANDON_GRACE_SECONDS: '5',
    TELLBACK_INIT_PUBLIC_KEY: folder.publicKey,
    TELLBACK_INIT_SECRET_KEY: folder.secretKey,
    TELLBACK_INIT_EMAIL: EMAIL,
    TELLBACK_INIT_PASSWORD: folder.password,
  })
  const server = await startServer({ config })
  const api = demoApi(server.url, folder.secretKey)
  const { fixed = false } = options
  const shop = createServer(
    shopApp({ api, serverUrl: server.url, publicKey: folder.publicKey, fixed }),
  )

  async function close() {
    shop.close().closeAllConnections()
    await server.close()
  }

  try {
    const shopUrl = await listen(shop, { host: HOST, port: options.port && options.port + 1 })
    const origins = [shopUrl, shopUrl.replace(HOST, 'localhost')]
    await api('PATCH', '/project', { name: 'Invented shop', origins })
    if (!folder.isSeeded()) {
      options.onSeeding()
      await seedDemo(api, server.context.clock.now().getTime())
      folder.markSeeded()
    }
    const link = await signInLink(server.context, server.url, EMAIL)
    return { shopUrl, consoleUrl: server.url, signInLink: link, close }
  } catch (error) {
    await close()
    throw error
  }
}
