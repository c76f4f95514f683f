#include "fem/thermal/monitors/probes.h"

#include "fem/thermal/monitors/cell_temperature.h"

namespace lamina::thermal {

void Probes::observe(const Moment& moment) {
  const std::vector<double> now = points.read(moment.field, mesh_.team);
  if (moment.is_output) std::ranges::copy(now, series.add_row(moment.time, now.size()).begin());
  const ScanPath& path = moment.process.path;
  const Lattice& lattice = mesh_.lattice;
  const IndexBox heated =
      lattice.cells_in(moment.process.heated_box(path.passes()[path.pass_at(moment.time)].position(moment.time)));
  for (std::size_t probe = 0; probe < now.size(); ++probe) {
    double& peak = peaks.values[probe];
    peak = std::max(peak, now[probe]);
    const CellPlace& place = points.place(probe);
    if (moment.is_output || now[probe] == TimeSeries::unseen || !heated.holds(place.cell)) continue;
    TemperatureBox around{
        lattice.nodes_of({place.cell, corner_of(place.cell, 7)}).grown(1).within(lattice.all_nodes())};
    around.read(moment.field, mesh_.team);
    peak = std::max(peak, CellTemperature(place, around, lattice)(place.share));
  }
}

}  // namespace lamina::thermal
