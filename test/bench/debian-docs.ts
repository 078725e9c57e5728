/** Real sites, from Debian's documentation packages. */
export const DOCS = {
  python: '/usr/share/doc/python3.11/html',
  postgresql: '/usr/share/doc/postgresql-doc-15/html',
  apache: '/usr/share/doc/apache2-doc/manual',
  sqlite: '/usr/share/doc/sqlite3',
};
