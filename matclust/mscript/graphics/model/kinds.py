"""The kinds of graphics object, each with its properties and their defaults.

A default of None means automatic: the value is worked out when it is read or drawn.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from matclust.plot.colormaps import COLORMAPS

NOTHING = np.zeros(0)
BLACK, WHITE, INK = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0), (0.15, 0.15, 0.15)
COLOUR_ORDER = COLORMAPS["lines"](7)
RED = (1.0, 0.0, 0.0)
BLUE = tuple(COLOUR_ORDER[0])
SCREEN = np.array([1.0, 1, 1920, 1080])


class Kind(NamedTuple):
    """A kind of object. `name` is its Type."""

    name: str
    class_name: str
    defaults: dict[str, Any]


def _automatic(names: str) -> dict[str, Any]:
    return dict.fromkeys(names.split())


_COMMON = _automatic("Type Parent Children")
_COMMON |= {"Tag": "", "UserData": np.zeros((0, 0)), "Visible": True, "HandleVisibility": "on"}
_FONT = {"FontSize": 10.0, "FontName": "Helvetica", "FontWeight": "normal", "FontAngle": "normal"}
_TEXT = _FONT | {"String": [""], "Color": BLACK, "Interpreter": "tex"}
_STROKE = {"LineStyle": "-", "LineWidth": 0.5}
_MARKER = {
    "Marker": "none",
    "MarkerSize": 6.0,
    "MarkerEdgeColor": "auto",
    "MarkerFaceColor": "none",
}
_LISTED = {"DisplayName": "", "Annotation": None}
_PLOT = _LISTED | {"Clipping": True, "XData": NOTHING, "YData": NOTHING, "ZData": NOTHING}
_LINE = _PLOT | _STROKE | _MARKER | {"Color": BLUE, "SeriesIndex": 1.0}
_FACE = _STROKE | {"FaceColor": BLUE, "EdgeColor": BLACK, "FaceAlpha": 1.0, "EdgeAlpha": 1.0}
_FILL = _PLOT | _FACE
_MAPPED = {"CData": NOTHING, "CDataMapping": "scaled"}
_BOX = {"Position": np.array([0.3, 0.3, 0.1, 0.1]), "Curvature": np.zeros(2), "FaceColor": "none"}
_TEXT_BOX = {
    **_TEXT,
    **_STROKE,
    "Position": np.zeros(3),
    "Extent": None,
    "Units": "data",
    "HorizontalAlignment": "left",
    "VerticalAlignment": "middle",
    "Rotation": 0.0,
    "BackgroundColor": "none",
    "EdgeColor": "none",
    "Margin": 3.0,
    "Clipping": False,
}
_RULER = {
    **_automatic("Lim Tick TickLabel TickLabelRotation Label Axis"),
    **{"Scale": "linear", "Dir": "normal", "Color": INK, "LimitMethod": "tickaligned"},
    **{"Grid": False, "MinorGrid": False, "MinorTick": False, "TickLabelFormat": ""},
}
_AXES = _FONT | {
    **{axis + name: value for axis in "XYZ" for name, value in _RULER.items()},
    **_automatic("Title Subtitle Legend Position OuterPosition TightInset CLim Colormap"),
    **_automatic("DataAspectRatio PlotBoxAspectRatio FontSize"),
    "Units": "normalized",
    "NextPlot": "replace",
    "Box": False,
    "Color": WHITE,
    "LineWidth": 0.5,
    "View": np.array([0.0, 90]),
    "ColorOrder": COLOUR_ORDER,
    "ColorOrderIndex": 1.0,
    "ColorScale": "linear",
    "TickDir": "in",
    "TickLength": np.array([0.01, 0.025]),
    "TickLabelInterpreter": "tex",
    "TitleHorizontalAlignment": "center",
    "XAxisLocation": "bottom",
    "YAxisLocation": "left",
    "GridLineStyle": "-",
    "GridColor": INK,
    "GridAlpha": 0.15,
    "Layer": "bottom",
}
_BARS = {"BaseValue": 0.0, "Horizontal": False, "BarWidth": 0.8, "BarLayout": "grouped"}
_CHART = _AXES | {"ColorData": NOTHING, "GridVisible": True, "FontColor": INK}
_DELTAS = {f"{axis}{way}Delta": NOTHING for axis in "XY" for way in ("Negative", "Positive")}

KINDS: dict[str, Kind] = {}


def _kind(name: str, class_name: str, defaults: dict[str, Any], **more: Any) -> None:
    KINDS[name] = Kind(name, f"matlab.{class_name}", _COMMON | defaults | more)


def _chart(name: str, defaults: dict[str, Any], **more: Any) -> None:
    _kind(name.lower(), f"graphics.chart.primitive.{name}", defaults, **more)


_kind(
    "root",
    "ui.Root",
    {"CurrentFigure": None, "Units": "pixels", "ScreenPixelsPerInch": 96.0},
    ScreenSize=SCREEN,
    MonitorPositions=SCREEN,
)
_kind(
    "figure",
    "ui.Figure",
    _automatic("Number CurrentAxes Position OuterPosition Colormap")
    | {"Name": "", "NumberTitle": True, "Color": WHITE, "Units": "pixels", "NextPlot": "add"},
)
_kind(
    "tiledlayout",
    "graphics.layout.TiledChartLayout",
    _automatic("Title Subtitle XLabel YLabel GridSize")
    | {"TileSpacing": "loose", "Padding": "loose", "TileIndexing": "rowmajor"},
)
_kind("entry", "graphics.eventdata.LegendEntry", {"LegendInformation": None}, IconDisplayStyle=True)
_kind("axes", "graphics.axis.Axes", _AXES)
_kind(
    "polaraxes",
    "graphics.axis.PolarAxes",
    _AXES | _automatic("RLim RTick RTickLabel ThetaTickLabel"),
    ThetaLim=np.array([0.0, 360]),
    ThetaTick=np.arange(0.0, 361, 30),
    ThetaDir="counterclockwise",
    ThetaZeroLocation="right",
)
_kind(
    "heatmap",
    "graphics.chart.HeatmapChart",
    _CHART
    | _automatic("XData YData XDisplayData YDisplayData XDisplayLabels YDisplayLabels")
    | {"ColorDisplayData": None, "ColorScaling": "scaled", "ColorbarVisible": True}
    | {"CellLabelColor": "auto", "CellLabelFormat": "%0.4g", "MissingDataColor": INK},
)
_kind(
    "confusionchart",
    "graphics.chart.ConfusionMatrixChart",
    _CHART
    | _automatic("ClassLabels NormalizedValues")
    | {"Normalization": "absolute", "RowSummary": "off", "ColumnSummary": "off"}
    | {"DiagonalColor": BLUE, "OffDiagonalColor": tuple(COLOUR_ORDER[1])},
)
_kind("clustergram", "graphics.Clustergram", {})
_kind(
    "legend",
    "graphics.illustration.Legend",
    _FONT
    | _automatic("String Title Position FontSize NumColumns")
    | {"Location": "northeast", "Orientation": "vertical", "Units": "normalized"}
    | {"Box": True, "Color": WHITE, "EdgeColor": INK, "LineWidth": 0.5}
    | {"TextColor": BLACK, "Interpreter": "tex", "AutoUpdate": True},
)
_kind(
    "colorbar",
    "graphics.illustration.ColorBar",
    _FONT
    | _automatic("Label Title Ticks TickLabels Limits Position FontSize")
    | {"Location": "eastoutside", "Direction": "normal", "TickLabelInterpreter": "tex"},
)
_kind("text", "graphics.primitive.Text", _TEXT_BOX)
_kind(
    "textboxshape",
    "graphics.shape.TextBox",
    _TEXT_BOX | _BOX | {"Units": "normalized", "EdgeColor": BLACK, "VerticalAlignment": "top"},
    FitBoxToText=True,
)
_kind(
    "arrowshape",
    "graphics.shape.Arrow",
    _TEXT | _STROKE | {"X": np.array([0.3, 0.4]), "Y": np.array([0.3, 0.4]), "TextColor": BLACK},
)
_kind("rectangleshape", "graphics.shape.Rectangle", _STROKE | _BOX, Color=BLACK, FaceAlpha=1.0)
_kind(
    "patch",
    "graphics.primitive.Patch",
    _FILL | _MAPPED | _MARKER | _automatic("Faces Vertices FaceVertexCData"),
    FaceColor=BLACK,
)
_kind("rectangle", "graphics.primitive.Rectangle", _FILL | _BOX)
_kind("image", "graphics.primitive.Image", _PLOT | _MAPPED, AlphaData=np.ones((1, 1)))
_chart("Line", _LINE, MarkerIndices=None)
_chart("Stair", _LINE)
_chart("Stem", _LINE, Marker="o", BaseValue=0.0)
_chart("ErrorBar", _LINE | _DELTAS, CapSize=6.0)
_chart(
    "Scatter",
    _PLOT | _MARKER | _MAPPED | {"Marker": "o", "MarkerEdgeColor": "flat", "LineWidth": 0.5},
    SizeData=np.array([36.0]),
    MarkerFaceAlpha=1.0,
    MarkerEdgeAlpha=1.0,
)
_chart("Bar", _FILL | _BARS | _MAPPED | _automatic("CData XEndPoints YEndPoints XOffset"))
_chart("Area", _FILL, BaseValue=0.0)
_chart(
    "Histogram",
    _FILL
    | _automatic("Data Values Categories BinCounts BinEdges NumBins BinWidth BinLimits BinMethod")
    | {"FaceAlpha": 0.6, "BarWidth": 1.0, "Orientation": "vertical"}
    | {"Normalization": "count", "DisplayStyle": "bar"},
)
_chart(
    "BoxChart",
    _PLOT
    | {"BoxFaceColor": BLUE, "BoxEdgeColor": None, "BoxFaceAlpha": 0.2, "BoxWidth": 0.5}
    | {"WhiskerLineColor": BLACK, "WhiskerLineStyle": "-", "LineWidth": 1.0}
    | {"MarkerStyle": "o", "MarkerColor": None, "MarkerSize": 6.0}
    | {"Notch": False, "Orientation": "vertical"},
)
_chart(
    "GraphPlot",
    _PLOT
    | _STROKE
    | _automatic("NodeColor NodeCData EdgeColor EdgeCData LineWidth MarkerSize")
    | {"Marker": "o", "EdgeAlpha": 0.5, "NodeLabel": [], "EdgeLabel": [], "NodeFontSize": 8.0},
)
_chart("Surface", _FILL | _MAPPED | _MARKER, FaceColor="flat")
_chart(
    "Contour",
    _PLOT | _STROKE | _automatic("LevelList LevelStep"),
    LineColor="flat",
    Fill=False,
    ShowText=False,
    FaceAlpha=1.0,
)
_chart(
    "Quiver",
    _LINE
    | {"UData": NOTHING, "VData": NOTHING, "WData": NOTHING}
    | {"AutoScale": True, "AutoScaleFactor": 0.9, "ShowArrowHead": True},
)
_chart(
    "ConstantLine",
    _TEXT
    | _STROKE
    | _LISTED
    | {"Value": 0.0, "InterceptAxis": "x", "Color": INK, "Alpha": 0.7, "Label": [""]}
    | {"LabelHorizontalAlignment": "right", "LabelVerticalAlignment": "top"},
    LabelOrientation="aligned",
)

# Other names that MATLAB takes for a property.
_AXES_ALIASES = {
    "InnerPosition": "Position",
    **{f"{axis}Ruler": f"{axis}Axis" for axis in "XYZ"},
    **{f"{axis}TickLabels": f"{axis}TickLabel" for axis in "XYZ"},
}
ALIASES = {
    "axes": _AXES_ALIASES,
    "heatmap": _AXES_ALIASES | {"ColorLimits": "CLim"},
    "figure": {"InnerPosition": "Position"},
    "contour": {"Color": "LineColor", "EdgeColor": "LineColor"},
    "colorbar": {
        axis + old: new
        for axis in "XY"
        for old, new in zip(
            ("Tick", "TickLabel", "Lim", "Label"),
            ("Ticks", "TickLabels", "Limits", "Label"),
            strict=True,
        )
    },
    "line": {"ThetaData": "XData", "RData": "YData"},
    "errorbar": {"LData": "YNegativeDelta", "UData": "YPositiveDelta"},
}

# MATLAB's properties that change only a figure's finish or its window. Setting one gives a notice.
_COSMETIC = """
    ActivePositionProperty AlignVertexCenters ALim AlphaDataMapping Alphamap AmbientLightColor
    AmbientStrength ArrowSize AxisLocation Axle BackFaceLighting BackgroundAlpha BaseLine Box
    BoxFace BoxMedianLineColor BoxStyle CameraPosition CameraTarget CameraUpVector CameraViewAngle
    CapWidth Clipping ClippingStyle Color DataTipTemplate DiffuseStrength DockControls DoubleBuffer
    EdgeFontSize EdgeLighting EraseMode Exponent FaceAlpha FaceLighting FontColor FontSmoothing
    FontUnits GraphicsSmoothing GridLineWidth GroupWidth Head1Length Head1Style Head1Width
    Head2Length Head2Style Head2Width HeadLength HeadStyle HeadWidth HitTest HorizontalAlignment
    IconColumnWidth IntegerHandle Interactions Interpolation Interpreter InvertHardcopy
    ItemTokenSize Jitter JitterAmount JitterOutliers LabelFontSizeMultiplier LabelFormat
    LabelSpacing Layout LineJoin LineSmoothing LineStyleOrder LineStyleOrderIndex LineWidth
    LooseInset MarkerHandle MaxHeadSize MenuBar MeshStyle MinorGridAlpha MinorGridColor
    MinorGridLineStyle MinorTickValues MissingDataLabel NodeChildren NodeFontName NodeFontWeight
    NodeLabelColor PaperOrientation PaperPosition PaperPositionMode PaperSize PaperType PaperUnits
    PickableParts Pointer PositionConstraint Projection RAxis RAxisLocation RColor Renderer Resize
    RGrid Ruler Selected SelectionHighlight SeriesIndex ShowBaseLine ShowContours SortMethod
    SpecularColorReflectance SpecularExponent SpecularStrength TextBackgroundColor TextEdgeColor
    TextList TextRotation TextStep Theme ThetaAxis ThetaColor ThetaGrid TickDirection
    TickLabelGapOffset TickLength TitleFontSizeMultiplier TitleFontWeight TitleHorizontalAlignment
    ToolBar Units VerticalAlignment WindowState WindowStyle XDataSource XJitter XJitterDirection
    XJitterWidth YDataSource YJitter YJitterWidth
"""
COSMETIC = frozenset(_COSMETIC.split())
# What a script reads from those that hold numbers, until it sets them.
COSMETIC_DEFAULTS = {
    "PaperPosition": np.array([[1.33, 3.31, 5.83, 4.38]]),
    "PaperSize": np.array([[8.5, 11]]),
    "ItemTokenSize": np.array([[30.0, 18]]),
}
