// Stand-ins for the members of Unity and of the SDK that the Editor script uses. Their signatures
// are those of SDK 3.10.3, and they behave as it does only as far as Probe.cs needs.

using System;
using System.Collections.Generic;
using System.Linq;
using VRC.SDK3.UdonNetworkCalling;
using VRC.Udon.Common.Interfaces;

namespace UnityEngine
{
    public class Object
    {
        public string name = "door";
    }

    public static class Debug
    {
        public static readonly List<string> Shown = new List<string>();

        public static void LogError(object message, Object context) => Shown.Add("console: " + message);
    }

    public static class Resources
    {
        public static readonly List<object> Loaded = new List<object>();

        public static T[] FindObjectsOfTypeAll<T>() => Loaded.OfType<T>().ToArray();
    }
}

namespace UnityEditor
{
    public class AssetPostprocessor { }

    public enum MessageType { Error }

    public static class EditorGUILayout
    {
        public static void HelpBox(string message, MessageType type) => UnityEngine.Debug.Shown.Add("inspector: " + message);
    }

    public sealed class CustomEditor : Attribute
    {
        public CustomEditor(Type inspected) { }
    }
}

namespace VRC.SDK3.UdonNetworkCalling
{
    public class NetworkCallingEntrypointMetadata { }
}

namespace VRC.Udon.Common.Interfaces
{
    public interface IUdonHeap
    {
        object GetHeapVariable(uint address);
    }

    public interface IUdonSymbolTable
    {
        bool HasAddressForSymbol(string symbol);
        uint GetAddressFromSymbol(string symbol);
        Type GetSymbolType(string symbol);
    }

    public interface IUdonProgram
    {
        IUdonHeap Heap { get; }
        IUdonSymbolTable SymbolTable { get; }
    }
}

namespace VRC.Udon
{
    public class UdonBehaviour { }

    public class AbstractSerializedUdonProgramAsset
    {
        private IUdonProgram stored;
        private NetworkCallingEntrypointMetadata[] rows;

        public IUdonProgram RetrieveProgram() => stored;

        public NetworkCallingEntrypointMetadata[] GetNetworkCallingMetadata() => rows;

        public void StoreProgram(IUdonProgram program, NetworkCallingEntrypointMetadata[] metadata)
        {
            stored = program;
            rows = metadata;
        }
    }
}

namespace VRC.Udon.Editor.ProgramSources
{
    public class UdonProgramAssetEditor { }

    public class UdonProgramAsset : UnityEngine.Object
    {
        protected IUdonProgram program;
        protected AbstractSerializedUdonProgramAsset serializedUdonProgramAsset = new AbstractSerializedUdonProgramAsset();

        public AbstractSerializedUdonProgramAsset SerializedProgramAsset => serializedUdonProgramAsset;

        public bool HasDrawnInteraction { get; private set; }

        public void RefreshProgram()
        {
            RefreshProgramImpl();
            if (program != null)
            {
                serializedUdonProgramAsset.StoreProgram(program, GetLastNetworkCallingMetadata());
            }
        }

        // What the Inspector gives an exported variable of a new behaviour.
        public object Inspect(string symbol)
        {
            bool dirty = false;
            program = program ?? serializedUdonProgramAsset.RetrieveProgram();
            DrawProgramSourceGUI(null, ref dirty);
            return GetPublicVariableDefaultValue(symbol, null);
        }

        protected virtual void RefreshProgramImpl() { }

        protected virtual NetworkCallingEntrypointMetadata[] GetLastNetworkCallingMetadata() => null;

        protected virtual object GetPublicVariableDefaultValue(string symbol, Type type) => null;

        protected virtual void DrawProgramSourceGUI(UdonBehaviour udonBehaviour, ref bool dirty) { }

        protected void DrawInteractionArea(UdonBehaviour udonBehaviour) => HasDrawnInteraction = true;
    }
}
