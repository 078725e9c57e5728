import { linksTo, redirect, tagged, typed } from '../mirror.ts';

/** The site that commit 2ed2006 mirrored, as a saved job, into test/fixtures/formats/mirror-job-home-1.json. */
export const firstReleaseSite = () => ({
  '/club/': tagged(
    `<html><link rel=stylesheet href=/look.css>${linksTo('fees', 'latest', 'list?page=2', 'plain', '/shop')}`,
  ),
  '/club/fees': tagged('<html><p>18 euros <img src=/logo.png></p></html>'),
  '/club/latest': redirect('/club/news'),
  '/club/news': tagged('<p>Fete on Sunday<script type=module src=app.js></script>'),
  '/club/list?page=2': tagged('<p>Second page'),
  '/club/plain': typed('text/html', '<p>Without validators'),
  '/club/app.js': tagged('export {}', 'text/javascript'),
  '/look.css': tagged('p { background: url(/logo.png) }', 'text/css'),
  '/logo.png': tagged('A picture', 'image/png'),
});
