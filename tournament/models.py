"""Django looks here for the app's models. Import each from its own subject."""

import tournament.accounts.models
import tournament.api.models
import tournament.clubs.models
import tournament.coaching.models
import tournament.cups.models
import tournament.jobs.models
import tournament.money.models
import tournament.nights.models
import tournament.notices.models
import tournament.outages.models
import tournament.practice.models
import tournament.providers.models
import tournament.ratings.models
import tournament.saved_agents.models
import tournament.seasons.models
import tournament.spending.models
import tournament.tables.models
import tournament.web.models
