# Remakes the CSV files of this folder. Run it here, with the nycflights13 package installed.
save_csv <- function(rows, name) {
  write.csv(rows, paste0(name, ".csv"), row.names = FALSE, quote = FALSE, na = "")
}
clock <- function(hhmm) sprintf("%02d:%02d", hhmm %/% 100, hhmm %% 100)

save_csv(data.frame(month = seq(as.Date("1949-01-01"), by = "month", length.out = 144),
                    passengers = as.vector(AirPassengers)), "airpassengers")

economy <- longley[longley$Year <= 1960, ]
save_csv(data.frame(year = economy$Year,
                    passenger_miles = as.vector(window(airmiles, 1947)),
                    gnp = economy$GNP,
                    gnp_deflator = economy$GNP.deflator,
                    population = economy$Population,
                    employed = economy$Employed,
                    unemployed = economy$Unemployed,
                    armed_forces = economy$Armed.Forces), "us_annual")

flights <- as.data.frame(nycflights13::flights)
flights$day <- sprintf("%d-%02d-%02d", flights$year, flights$month, flights$day)
flights$planned <- 1
flights$flown <- as.integer(!is.na(flights$dep_time))

daily <- aggregate(cbind(planned, flown) ~ carrier + origin + day, flights, sum)
save_csv(daily[c("day", "origin", "carrier", "planned", "flown")], "nyc_carrier_daily")

jfk <- flights[flights$origin == "JFK" & flights$month >= 11, ]
jfk <- jfk[order(jfk$day, jfk$sched_dep_time, jfk$carrier, jfk$flight), ]
save_csv(data.frame(day = jfk$day, origin = jfk$origin, dest = jfk$dest, carrier = jfk$carrier,
                    departure = clock(jfk$sched_dep_time), departure_delay = jfk$dep_delay,
                    arrival = clock(jfk$sched_arr_time), arrival_delay = jfk$arr_delay),
         "nyc_flights")
