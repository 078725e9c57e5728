import { strToU8, zipSync } from 'fflate';

const json = (value) => strToU8(JSON.stringify(value));

/** What other monitors export, for pages on pier.test. */
export const EXPORTS = {
  'urls.yaml': strToU8(`name: Ferry timetable
url: http://pier.test/ferries
tags: [travel]
filter:
  - css: {selector: "#times", exclude: .ad}
  - html2text: {method: re}
  - grepi: Last updated
---
name: Berths for rent
navigate: http://pier.test/berths
enabled: no
filter: "xpath://div[@id='list']/ul[2],strip"
---
name: Disk space
command: touch ran
---
name: Tide tables
url: http://ann:secret@pier.test/tides
filter:
  - shellpipe: touch ran
`),
  'distill.json': json({
    data: [
      {
        name: 'Ropes',
        uri: 'http://pier.test/ropes',
        tags: ['shop'],
        config: JSON.stringify({
          selections: [
            {
              dynamic: true,
              frames: [
                { index: 0, includes: [{ type: 'css', expr: '.price' }], excludes: [{ type: 'xpath', expr: '//del' }] },
              ],
            },
          ],
          regexp: { expr: '', flags: 'gim' },
        }),
        schedule: JSON.stringify({ type: 'INTERVAL', params: { interval: 10800 } }),
      },
      {
        uri: 'http://pier.test/oars',
        config: JSON.stringify({
          selections: [{ frames: [{ index: 0, includes: [{ type: 'xpath', expr: "//p[text()='Oak']" }] }] }],
        }),
      },
      { name: 'Broken', uri: 'http://pier.test/x', config: '{' },
    ],
  }),
  'update-scanner.json': json({
    id: 'updatescanner',
    version: 1,
    data: {
      type: 'PageFolder',
      title: 'root',
      children: [
        {
          type: 'Page',
          title: 'Notices',
          url: 'http://pier.test/notices',
          scanRateMinutes: 1440,
          changeThreshold: 100,
          highlightColour: '#ffff66',
          selectors: 'main',
        },
        {
          type: 'PageFolder',
          title: 'Club',
          children: [
            { type: 'Page', title: 'Races', url: 'http://pier.test/races', ignoreNumbers: true, selectors: null },
          ],
        },
      ],
    },
  }),
  'changedetection.zip': zipSync({
    'a/watch.json': json({
      url: 'http://pier.test/sails',
      title: 'Sails',
      tags: ['t'],
      time_between_check: { weeks: null, days: null, hours: 1, minutes: 30, seconds: null },
      include_filters: ['xpath://main'],
      ignore_text: ['Viewed'],
      trigger_text: ['In stock'],
      fetch_backend: 'system',
    }),
    'a/history.txt': strToU8('old'),
    'b/watch.json': json({ url: 'http://pier.test/masts', title: null, ignore_text: ['/\\d+ views/i'] }),
    't/tag.json': json({ title: 'shop', subtractive_selectors: ['nav'] }),
  }),
};
