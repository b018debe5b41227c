"""MATLAB's figures, for scripts.

The functions here only build and change the records in `model`. `render` turns those into
matplotlib figures, and is imported only when one is saved or shown.
"""

_RULERS = " ".join(
    f"{axis}{name}"
    for axis in "xyz"
    for name in ("lim", "ticks", "ticklabels", "tickangle", "tickformat", "scale")
)

# These change only a figure's finish, or what the mouse does. Calling one gives a notice.
COSMETIC_FUNCTIONS = """brighten brush bubblelegend camlight camorbit campos camproj camtarget camva
    camroll camzoom colordef datacursormode datatip disableDefaultInteractivity geobasemap
    gname hidden impixelinfo light lightangle lighting linkprop material movegui orient pan rotate3d
    theme truesize whitebg zoom"""

NAMES = {
    "figures": "figure gcf gca groot clf cla close axes newplot subplot tiledlayout nexttile "
    "polaraxes geoaxes",
    "windows": "drawnow refresh movie shg uiwait waitforbuttonpress waitbar msgbox warndlg "
    f"errordlg helpdlg {COSMETIC_FUNCTIONS}",
    "objects": "set get findobj findall delete ishandle ishghandle isgraphics isvalid gobjects "
    "ancestor allchild isprop uistack",
    "rulers": f"hold ishold axis grid box view daspect pbaspect yyaxis linkaxes {_RULERS} "
    "datetick rlim rticks rticklabels thetalim thetaticks thetaticklabels",
    "labels": "title subtitle xlabel ylabel zlabel sgtitle suptitle text legend annotation "
    "gtext fontsize fontname",
    "colormaps": "colormap colorbar caxis clim colororder shading alpha parula jet turbo hsv hot "
    "gray bone pink copper cool spring summer autumn winter white sky lines prism flag colorcube "
    "redgreencmap redbluecmap",
    "lines": "plot plot3 line loglog semilogx semilogy stairs stem stem3 errorbar plotyy polarplot "
    "polar comet comet3 animatedline addpoints getpoints clearpoints",
    "references": "xline yline refline lsline",
    "points": "scatter scatter3 polarscatter bubblechart quiver quiver3 spy",
    "bars": "bar barh bar3 area pareto",
    "pies": "pie pie3",
    "histograms": "hist histogram histfit",
    "shapes": "patch fill fill3 rectangle viscircles trisurf trimesh",
    "images": "image imagesc imshow imshowpair montage",
    "surfaces": "surf surfc surfl mesh meshc meshz waterfall surface pcolor contour contourf "
    "contour3 clabel peaks cylinder sphere ellipsoid",
    "formulas": "fplot fcontour fsurf fmesh fimplicit ezplot ezcontour ezcontourf ezsurf ezsurfc "
    "ezmesh ezmeshc",
    "boxplots": "boxplot boxchart",
    "matrices": "plotmatrix gplotmatrix scatterhist scatterhistogram",
    "multivariate": "parallelcoords andrewsplot biplot glyphplot",
    "parallelplot": "parallelplot",
    "networks": "gplot highlight triplot voronoi",
    "geographic": "geoplot geoscatter geolimits",
    "self_organizing": "plotsom plotsomtop plotsomnc plotsomhits plotsomnd plotsompos "
    "plotsomplanes",
    "distributions": "qqplot normplot cdfplot",
    "charts": "heatmap confusionchart sortClasses",
    "clustering": "dendrogram gscatter silhouette",
    "clustergram": "clustergram addTitle addXLabel addYLabel clusterGroup",
    "output": "saveas savefig print exportgraphics getframe frame2im",
}
