import type { KeyTable } from './dropped-settings.ts';

const words = (text: string): string[] => text.trim().split(/\s+/);

const NOTIFICATION_STYLE = words('notification_body notification_format notification_title notification_screenshot');

/** Of a watch, and of a tag, which has the same keys. */
export const WATCH_KEYS: KeyTable = {
  handled: [
    ...words(`url title page_title tag tags paused headers fetch_backend time_between_check url_match_pattern
      time_between_check_use_default include_filters subtractive_selectors ignore_text trigger_text
      filter_text_removed method body notification_urls time_schedule_limit processor restock_settings
      processor_config_restock_diff overrides_watch follow_price_changes browser_steps`),
    // State.
    ...words(`uuid date_created check_count fetch_time last_checked last_changed last_viewed last_error viewed history
      last_check_status last_notification_error notification_alert_count consecutive_filter_failures previous_md5
      previous_md5_before_filters last_filter_config_hash browser_steps_last_error_step content-type content_type
      remote_server_reply has_ldjson_price_data restock processor_state_restock_diff newest_history_key`),
    // These only refine `conditions`, which is listed itself, and the restock settings.
    ...words('conditions_match_logic in_stock_only'),
  ],
  minor: [
    ...NOTIFICATION_STYLE,
    ...words(`filter_failure_notification_send use_page_title_in_list extract_title_as_title tag_colour webdriver_delay
      trim_text_whitespace strip_ignored_lines history_snapshot_max_length`),
  ],
  defaults: {
    filter_text_added: true,
    filter_text_replaced: true,
    filter_failure_notification_send: true,
    notification_format: 'System default',
  },
  descriptions: {
    text_should_not_be_present: 'The text that blocks alerts.',
    extract_text: 'Its text extraction.',
    extract_lines_containing: 'Keeping only the lines that contain some text (extract_lines_containing).',
    conditions: 'Its conditions.',
    webdriver_js_execute_code: 'Its script, which Sitewake never runs.',
    notification_muted: 'Muting its notifications.',
    proxy: 'Its proxy.',
    filter_text_added: 'Leaving added text unreported.',
    filter_text_replaced: 'Leaving replaced text unreported.',
  },
};

/** Of `settings.application` and `settings.requests`. */
export const GLOBAL_KEYS: KeyTable = {
  handled: [
    ...words(`tags fetch_backend time_between_check all_paused global_ignore_text global_subtractive_selectors
      schema_version ignore_whitespace notification_urls time_schedule_limit timezone scheduler_timezone_default`),
    // These run the other program's own server and screens.
    ...words(`password api_access_token api_access_token_enabled base_url active_base_url pager_size ui workers
      shared_diff_access rss_access_token rss_content_format rss_template_type rss_template_override rss_diff_length
      rss_hide_muted_watches`),
  ],
  minor: [
    ...NOTIFICATION_STYLE,
    ...words(`timeout default_ua jitter_seconds webdriver_delay extra_proxies extra_browsers ssim_threshold
      filter_failure_notification_threshold_attempts history_snapshot_max_length llm
      strip_ignored_lines render_anchor_tag_content extract_title_as_title empty_pages_are_a_change rss_reader_mode`),
  ],
  descriptions: { ...WATCH_KEYS.descriptions, all_muted: 'Muting its notifications.' },
};
