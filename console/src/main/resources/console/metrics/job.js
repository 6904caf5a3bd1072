/** @import { V1Statement, V1StatementMetrics, V1StatementPoint } from '../api/types.js' */
/** @import { View } from '../shell/view.js' */
/** @import { Plan } from './charts.js' */
import { h, patch } from '../ui/dom.js';
import { card } from '../ui/parts.js';
import { count } from '../ui/words.js';
import { bytes, exact, known, millis, percent, rate, rounded, seconds } from './amounts.js';
import { createCharts } from './charts.js';
import { jobGraph } from './job-graph.js';
import { functionsTable, partitionsTable, tablesTable } from './job-tables.js';
import { callTimeLines, lineOf, marksOf } from './lines.js';

/** More lines than these functions have cannot be told apart. */
const FUNCTIONS_DRAWN = 5;

/**
 * All figures of a statement's job. It is hidden until there are any.
 * @param {View} view
 */
export function createJobFigures({ links, signal }) {
  const charts = createCharts(signal);
  const [above, below] = [h('div', { class: 'page' }), h('div', { class: 'beside' })];
  const lastHour = card('The last hour', charts.element);
  const element = h('div', { class: 'page', hidden: true }, above, lastHour, below);

  /**
   * @param {V1Statement} statement
   * @param {V1StatementMetrics} metrics
   */
  function show(statement, metrics) {
    const { measuredAt, history, functions, tables, operators } = metrics;
    const partitions = tables.flatMap((table) => table.partitions);
    const onDisk = operators.filter(({ stateOnDiskSince }) => stateOnDiskSince).map(({ name }) => name);
    element.hidden = !measuredAt && history.length === 0;
    lastHour.hidden = history.length === 0 && metrics.verdict.state === 'NOT_RUNNING';
    patch(
      above,
      measuredAt && tiles(metrics),
      onDisk.length > 0 &&
        h('p', {}, `The state of ${onDisk.join(', ')} has outgrown the heap, so it is on disk, which is slower.`),
      functions.length > 0 && card('Functions', functionsTable(links, functions)),
    );
    charts.show(plansOf(metrics), marksOf(metrics.runs));
    patch(
      below,
      h(
        'div',
        { class: 'page' },
        tables.length > 0 && card('Tables', tablesTable(links, statement, tables)),
        partitions.length > 0 && card('Partitions', partitionsTable(partitions)),
      ),
      operators.length > 0 && card('Job graph', h('div', { class: 'lineage', tabindex: 0 }, jobGraph(operators))),
    );
  }

  return { element, show };
}

/** @param {V1StatementMetrics} metrics */
function tiles(metrics) {
  const { lag, checkpoint, skipped, watermarkDelaySeconds, lateRowsDropped } = metrics;
  const causes = [
    skipped.records && `${exact(skipped.records)} unreadable`,
    skipped.rows && count(skipped.rows, 'failed call'),
  ];
  const noWatermark = watermarkDelaySeconds === undefined && metrics.verdict.state === 'WATERMARK_HELD';
  /** @type {(label: string, figure: string, detail: string | undefined) => HTMLElement} */
  const tile = (label, figure, detail) =>
    h('div', { class: 'card' }, h('dt', {}, label), h('dd', {}, h('b', {}, figure), detail));
  return h(
    'dl',
    { class: 'tiles' },
    tile('Records in', rate(metrics.recordsInPerSecond), `${exact(metrics.recordsIn)} in this run`),
    tile('Records out', rate(metrics.recordsOutPerSecond), `${exact(metrics.recordsOut)} in this run`),
    tile('Lag', known(exact, lag.records), lag.seconds ? `${seconds(lag.seconds)} behind` : undefined),
    tile(
      'Watermark delay',
      known(seconds, watermarkDelaySeconds),
      noWatermark ? 'It has no watermark yet' : `${count(lateRowsDropped, 'late row')} dropped`,
    ),
    tile(
      'Last checkpoint',
      checkpoint ? `${seconds(Math.max(1, Math.round(checkpoint.ageSeconds)))} ago` : '–',
      checkpoint && `${bytes(checkpoint.sizeBytes)} in ${millis(checkpoint.durationMillis)}`,
    ),
    tile('Skipped', exact(skipped.records + skipped.rows), causes.filter(Boolean).join(', ')),
  );
}

/**
 * @param {V1StatementMetrics} metrics
 * @returns {Plan[]}
 */
function plansOf({ history, functions }) {
  /** @param {Record<string, Exclude<keyof V1StatementPoint, 'timestamp'>>} figures The second is dashed, as it may cover the first. */
  const lines = (figures) =>
    Object.entries(figures).map(([label, figure], hue) =>
      lineOf({ label, hue, dashed: hue === 1 }, history, (point) => point[figure]),
    );
  const skips = history.some(({ skippedPerSecond }) => skippedPerSecond > 0);
  const drawn = functions
    .toSorted((a, b) => b.calls * (b.meanMillis ?? 0) - a.calls * (a.meanMillis ?? 0))
    .slice(0, FUNCTIONS_DRAWN);
  const costliest = functions.filter((each) => drawn.includes(each));
  return [
    [
      'Records',
      rate,
      lines({ In: 'recordsInPerSecond', Out: 'recordsOutPerSecond', ...(skips && { Skipped: 'skippedPerSecond' }) }),
    ],
    ['Lag', rounded, lines({ Records: 'lagRecords' })],
    ['Delay', seconds, lines({ 'Oldest unread record': 'lagSeconds', Watermark: 'watermarkDelaySeconds' })],
    ['Time of a call', millis, callTimeLines(costliest, ({ name }) => name)],
    ['Load', percent, lines({ Busy: 'busy', 'Back-pressured': 'backPressured' })],
    ['Checkpoints', millis, lines({ Duration: 'checkpointDurationMillis' })],
    ['State', bytes, lines({ Size: 'stateBytes' })],
  ];
}
