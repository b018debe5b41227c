"""MATLAB's figures, for scripts.

The functions here only build and change the records in `model`. `render` turns those into
matplotlib figures, and is imported only when one is saved or shown.
"""

_RULERS = " ".join(
    f"{axis}{name}"
    for axis in "xyz"
    for name in ("lim", "ticks", "ticklabels", "tickangle", "tickformat", "scale")
)

NAMES = {
    "figures": "figure gcf gca groot clf cla close shg drawnow axes newplot subplot tiledlayout "
    "nexttile polaraxes rotate3d zoom pan datacursormode movegui refresh brush impixelinfo "
    "waitbar msgbox warndlg errordlg helpdlg",
    "objects": "set get findobj findall delete ishandle ishghandle isgraphics isvalid gobjects "
    "ancestor allchild isprop uistack",
    "rulers": f"hold ishold axis grid box view daspect pbaspect yyaxis linkaxes {_RULERS} "
    "rlim rticks rticklabels thetalim thetaticks thetaticklabels",
    "labels": "title subtitle xlabel ylabel zlabel sgtitle suptitle text legend annotation "
    "gtext fontsize fontname",
    "colormaps": "colormap colorbar caxis clim colororder shading alpha parula jet turbo hsv hot "
    "gray bone pink copper cool spring summer autumn winter white sky lines prism flag "
    "redgreencmap redbluecmap camlight lighting light material hidden",
    "lines": "plot plot3 line loglog semilogx semilogy stairs stem stem3 errorbar xline yline "
    "refline lsline plotyy polarplot polar animatedline addpoints clearpoints",
    "points": "scatter scatter3 polarscatter bubblechart quiver quiver3 spy",
    "bars": "bar barh bar3 area pie pie3 pareto",
    "histograms": "hist histogram histfit",
    "shapes": "patch fill fill3 rectangle viscircles trisurf trimesh",
    "images": "image imagesc imshow imshowpair",
    "surfaces": "surf surfc mesh meshc surface pcolor contour contourf contour3 clabel peaks "
    "cylinder sphere ellipsoid",
    "formulas": "fplot fcontour fsurf fmesh fimplicit ezplot ezcontour ezcontourf ezsurf ezsurfc "
    "ezmesh ezmeshc",
    "boxplots": "boxplot boxchart",
    "matrices": "plotmatrix gplotmatrix scatterhist",
    "multivariate": "parallelcoords andrewsplot biplot glyphplot",
    "networks": "gplot highlight triplot voronoi",
    "maps": "plotsomtop plotsomnc plotsomhits plotsomnd plotsompos plotsomplanes",
    "densities": "hist3 histogram2 swarmchart",
    "parallel": "parallelplot",
    "distributions": "qqplot normplot cdfplot",
    "charts": "heatmap confusionchart sortClasses",
    "clustering": "dendrogram gscatter silhouette clustergram addTitle addXLabel addYLabel "
    "clusterGroup",
    "output": "saveas savefig print exportgraphics getframe",
}
