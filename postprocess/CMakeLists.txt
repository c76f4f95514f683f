add_library(lamina_postprocess STATIC encoding.cpp movie.cpp probes.cpp report.cpp vtk_series.cpp)
target_link_libraries(lamina_postprocess PUBLIC lamina_core PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB Boost::boost)
set(page ${CMAKE_CURRENT_SOURCE_DIR}/page)
embed(lamina_postprocess lamina::post page_parts ${page}/style.css ${page}/svg_context.js ${page}/plots.js ${page}/player.js ${page}/page.js ${CHART_JS})
