import type { SavedQueue } from '../../../server/contract/saved-queues.js'
import { setFilters } from '../../platform/router.js'
import { savingSelect, type Option } from '../../ui/select.js'
import { PRODUCTION, type Scope } from './scope.js'
import { strings } from './strings.js'

function switchTo(choice: string) {
  const [name, value] = choice.split('=')
  setFilters({ queue: null, lane: null, trace: null, ...(name && { [name]: value }) })
}

export function queueSwitch(scope: Scope, queues: SavedQueue[] | undefined) {
  const current = scope.queue ? `queue=${scope.queue}` : scope.lane ? `lane=${scope.lane}` : ''

  function group(label: string, mine: boolean) {
    const members = queues?.filter((queue) => queue.mine === mine) ?? []
    const options = members.map(({ id, name }): Option => [`queue=${id}`, name])
    return options.length > 0 ? [{ label, options }] : []
  }

  const lanes: Option[] = [
    ['', strings.allItems],
    ['lane=priority', strings.priorityOnly],
  ]
  if (scope.environment === PRODUCTION) lanes.push(['lane=random', strings.randomOnly])
  const options = [
    ...group(strings.assignedToYou, true),
    ...lanes,
    ...group(strings.savedQueues, false),
  ]
  const unlisted = scope.queue && !queues?.some(({ id }) => id === scope.queue)
  if (unlisted) options.push([current, queues ? strings.deletedQueue : '…'])
  return savingSelect({ label: strings.queue, options, value: current, onChange: switchTo })
}
