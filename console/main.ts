import './platform/double-press.js'
import { language } from './platform/i18n.js'
import { applyTheme } from './platform/theme.js'
import './platform/typed-text.js'
import './shell/shell.js'

document.documentElement.lang = language
applyTheme()

// A page that comes back from the browser's cache has given its items back and lost its socket.
addEventListener('pageshow', (event) => {
  if (event.persisted) location.reload()
})
