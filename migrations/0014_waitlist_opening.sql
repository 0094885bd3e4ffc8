-- With no starts_at, a waitlist opens when its sale first runs. Those that are stored opened at once.
ALTER TYPE waitlist_state ADD ATTRIBUTE has_run boolean;
UPDATE sales SET waitlist_state.has_run = starts_at IS NULL WHERE (waitlist).offer_seconds IS NOT NULL;
